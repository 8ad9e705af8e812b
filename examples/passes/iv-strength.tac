L1: j = j - 1
t4 = 4 * j
t5 = a[t4]
if t5 > v goto L1
