// A copy of `f` would need another name for its `x`, and the output has that name.
// run: => &x | 1
proc f() {
    int x
    p = &x
    print p
}
x = 1
call f()
print x
