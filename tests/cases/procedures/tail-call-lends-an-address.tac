// Each call has a `mine` of its own, and `p` points to its caller's.
// run: 2 => 9 | 2 | 1
proc f(p, n) {
    mine = n
    print *p
    if n == 0 goto L1
    call f(&mine, n - 1)
L1:
}
read k
z = 9
call f(&z, k)
