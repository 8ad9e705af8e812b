// Nothing reads y after the join, yet it may have changed there.
// run: 1 4 => 7 | 4
// run: 0 4 => 4
read c
read y
x = y
if c == 0 goto L1
y = 7
print y
L1: print x
