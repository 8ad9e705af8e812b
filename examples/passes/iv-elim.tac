// live-out: a
t2 = 4 * i
L1: a[t2] = 0
i = i + 1
t2 = t2 + 4
if i < n goto L1
