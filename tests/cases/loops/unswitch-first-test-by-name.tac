// The loop is sure to make the test, but each time evaluates the argument anew.
// run: => 2 | 3
int g
proc tick() {
    g = g + 1
    return g
}
proc f(name v) {
    i = 0
L1: if v <= 2 goto L2
    print i
L2: i = i + 1
    if i < 4 goto L1
}
call f(tick())
