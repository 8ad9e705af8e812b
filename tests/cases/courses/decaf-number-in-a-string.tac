// int: 32
// A name that is given a string is one, so a number in it would go to `_PrintString`. A 0 only says that there is none yet.
// run: 4 => a | b
// shows: tac-parse | tac-print --to decaf | tac-parse | tac-run -- 4 => a | b
// fails: sed 's/^s = 0/s = 5/' | tac-parse | tac-print --to decaf => line 17: cannot write this in Decaf's TAC
// fails: sed 's/^call show(s)/call show(n)/; s/^s = "b"/call show("b")/' | tac-parse | tac-print --to decaf => is given a number
// fails: sed 's/^    return "z"/    return n/' | tac-parse | tac-print --to decaf => is given a number
proc show(x) {
    print x
}
proc word(n) {
    if n > 0 then return "a"
    return "z"
}
read n
print word(n)
s = 0
s = "b"
call show(s)
