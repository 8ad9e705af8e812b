proc f(x, y) {
    int pair[2]
    pair[0] = x
    pair[1] = y
    t1 = pair[0]
    return t1
}
