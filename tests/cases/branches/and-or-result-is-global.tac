// run: 1 2 => 1
int g
proc show() { print g }
proc f(a, b) {
    t1 = a > 0
    t2 = b > 0
    g = t1 && t2
    if g goto L1
    print 5
L1: call show()
    g = 0
}
read m
read n
call f(m, n)
