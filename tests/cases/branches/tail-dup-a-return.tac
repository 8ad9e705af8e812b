// run: 1 => 2
// run: 0 => 2
// gain: tac-opt --pass tail-dup ; 1 ; jump <= 0
proc f(n) {
    if n == 0 goto L1
    x = 1
    goto L2
L1: x = 2
L2: y = x + n
    return y
}
read n
r = f(n)
print r
