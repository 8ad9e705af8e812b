// Running off the end would return 0.
// run: 5 => 5
// shows: tac-parse | tac-opt --pass returns | tac-run -- 5 => 5
proc same(n) {
    return n
}
read n
x = same(n)
print x
