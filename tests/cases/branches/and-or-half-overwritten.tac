// run: 1 2 => 1 0
read a
read b
x = a > 0
y = b > 0
t1 = x && y
x = 0
if t1 goto L1
a = 0
L1: print a, x
