// `(a + v) - a` is not `v`, which would be evaluated again.
// run: 5 => 1 | 1
int g
proc tick() {
    g = g + 1
    return g
}
proc f(a, name v) {
    t1 = a + v
    x = t1 - a
    print x
}
read n
call f(n, tick())
print g
