// run: 4 => 4 | 4 | 8
proc show(v) {
    print v
    return v
}
read n
L1: t1 = show(n)
s = s + t1
i = i + 1
if i < 2 goto L1
print s
