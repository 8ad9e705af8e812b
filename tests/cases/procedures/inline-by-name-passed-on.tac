// A formal by name is handed on by name, by reference, and inside another argument by name.
// run: => 4 | 9 | 0 5 9
// gain: tac-opt --pass inline ; ; call <= 0
int i, a[4]
proc show(name v) {
    i = i + 1
    print v
}
proc set(ref v) {
    i = 0
    v = 5
}
proc outer(name w) {
    call show(w)
    call set(w)
    i = 1
    call show(w + 0)
}
i = 0
a[1] = 4
a[2] = 9
call outer(a[i])
print a[0], a[1], a[2]
