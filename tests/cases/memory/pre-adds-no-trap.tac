// The path that skips the first division may skip the second too.
// run: 0 => 1
// run: 2 => 5 | 5 | 1
read d
if d == 0 goto L1
x = 10 / d
print x
L1: if d == 0 goto L2
y = 10 / d
print y
L2: print 1
