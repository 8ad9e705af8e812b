// gain: tac-opt --pass returns,jumps ; 1 ; return <= 0
// run: 1 => 1 | 1
proc show(n) {
    if n > 0 goto L1
    return
L1: print n
    return
}
read n
call show(n)
print n
