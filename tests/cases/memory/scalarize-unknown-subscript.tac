// run: 1 => 8
// run: 0 => 7
proc f(n) {
    int a[2]
    a[0] = 7
    a[1] = 8
    t1 = a[n]
    return t1
}
read n
r = f(n)
print r
