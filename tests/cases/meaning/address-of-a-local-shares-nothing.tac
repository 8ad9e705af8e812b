// run: => 3 5
proc f() {
    p = &x
    x = 3
    return *p
}
x = 5
print f(), x
