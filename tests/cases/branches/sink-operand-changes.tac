// run: 0 3 => 9 4
read c
read a
t1 = a * a
a = a + 1
if c goto L1
print t1, a
L1:
