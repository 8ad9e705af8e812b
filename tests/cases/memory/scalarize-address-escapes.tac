// run: => 9
proc set(p) {
    p[0] = 9
}
proc f() {
    int a[2]
    a[0] = 7
    call set(a)
    t1 = a[0]
    return t1
}
r = f()
print r
