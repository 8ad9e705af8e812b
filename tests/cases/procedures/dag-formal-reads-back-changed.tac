// What is read back from a formal need not be what was assigned: it may be lost, or converted.
// run: 5 => 25 8 | 2.0 2.5
int k
proc lost(name b, i) {
    t2 = 1 + i
    b = t2
    x = b
    print x, t2
}
proc cut(ref float r, float v) {
    t2 = v + 1.0
    r = t2
    y = r
    print y, t2
}
read n
call lost(n * n, 7)
call cut(k, 1.5)
