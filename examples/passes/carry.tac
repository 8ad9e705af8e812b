// live-out: a
L1: t1 = i - 1
t2 = a[t1]
x = t2 + k
a[i] = x
i = i + 1
if i < n goto L1
