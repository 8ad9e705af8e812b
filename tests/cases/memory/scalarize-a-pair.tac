// run: 3 => 10
// gain: tac-opt --pass scalarize ; 3 ; store <= 0
proc f(n) {
    int a[2]
    a[0] = n
L1: t1 = a[0]
    t2 = a[1]
    t3 = t1 + t2
    a[1] = t3
    if t3 < 7 goto L1
    t4 = t3 + 1
    return t4
}
read n
r = f(n)
print r
