// Each use evaluates the actual, so no pass may decide these tests.
// run: 1 => 7 | 8 | 4
// run: 0 => 7 | 8 | 4
int g
proc tick() {
    g = g + 1
    return g
}
proc f(c, name v) {
    if v == v goto L1
    print 7
L1: if c goto L2
    c = 2
L2: if v == v goto L3
    print 8
L3:
}
read n
call f(n, tick())
print g
