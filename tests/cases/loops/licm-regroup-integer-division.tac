// run: 3 2 => 0 | 1 | 3
read a
read b
L1: t1 = i * a
t2 = t1 / b
print t2
i = i + 1
if i < 3 goto L1
