// run: => 5
proc f() {
    int a[2]
    p = &a[0]
    *p = p
    q = a[0]
    *q = 5
    return a[0]
}
print f()
