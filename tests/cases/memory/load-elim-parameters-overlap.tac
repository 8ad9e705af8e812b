// Two array parameters may be one array.
// run: => 2
proc f(p, q) {
    p[0] = 1
    q[0] = 2
    t1 = p[0]
    print t1
}
int a[2]
call f(a, a)
