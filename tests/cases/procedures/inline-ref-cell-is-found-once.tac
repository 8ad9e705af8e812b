// By reference, the subscript is evaluated at the call and never again.
// run: => 2 7 0
// gain: tac-opt --pass inline ; ; call <= 0
proc f(ref k, ref cell) {
    k = 2
    cell = 7
}
i = 1
a[2] = 0
call f(i, a[i])
print i, a[1], a[2]
