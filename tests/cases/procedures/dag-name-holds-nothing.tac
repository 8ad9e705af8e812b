// The assignment to `b` is lost, so `b` cannot stand for the sum.
// run: 5 => 8 8
proc f(name b, i) {
    b = 1 + i
    t2 = 1 + i
    k = t2
    print k, t2
}
read n
call f(n * n, 7)
