// Arguments by name run again at each use, in order, and in the frame of their call.
// compare: -- 3
// compare: -- 0
proc next() {
    global count
    count = count + 1
    print count
    return count
}
proc twice(name x, name y, ref z) {
    print x, y, x - y
    z = x
    y = z + 1
    p = &y
    return *p
}
proc sum(name i, n, name term) {
    float s
    i = 1
L:  if i > n goto E
    s = s + term
    i = i + 1
    goto L
E:  return s
}
proc nested(n) {
    int i, j, a[4]
    r = twice(next(), a[next()], i)
    print r, i
    return sum(i, n, sum(j, i, 0.5 * j + n / n))
}
count = 0
read k
print twice(next(), k + 1, 5)
print nested(k), 1 / k
