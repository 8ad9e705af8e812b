proc show(n) {
    if n > 0 goto L1
    return
L1: print n
    return
}
