// run: => 111 | 112
int g
proc tick() {
    g = g + 1
    return g
}
proc f(name v, p, q) {
    i = 0
L1: t1 = v + p
    t2 = t1 + q
    print t2
    i = i + 1
    if i < 2 goto L1
}
call f(tick(), 10, 100)
