proc fact(n) {
    if n == 0 goto L1
    return n * fact(n - 1)
L1: return 1
}
