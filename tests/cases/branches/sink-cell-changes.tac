// run: 0 => 5
read c
a[c] = 5
t1 = a[0]
a[c] = 6
if c goto L1
print t1
L1:
