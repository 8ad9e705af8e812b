// The outer loop writes the cell, and changes the divisor.
// run: 2 => 12 | 12 | 24 | 6
read k
d = 1
L1: t1 = 12 * d
a[k] = t1
j = 0
L2: t2 = a[k]
t3 = 12 / d
j = j + 1
if j < 2 goto L2
print t2
print t3
d = d + 1
if d < 3 goto L1
