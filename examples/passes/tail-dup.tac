proc f(n) {
    if n == 0 goto L1
    x = 1
    goto L2
L1: x = 2
L2: y = x + n
    return y
}
