// run: 3 0 => 11
// run: 3 9 => 3
read n
read k
i = 0
L1: t1 = a[0]
t2 = t1 + 1
a[0] = t2
a[k] = 11
i = i + 1
if i < n goto L1
x = a[0]
print x
