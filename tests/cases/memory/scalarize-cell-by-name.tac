// run: => 4
proc show(name v) { print v }
proc f() {
    int a[2]
    a[0] = 3
    call show(a[0] + 1)
}
call f()
