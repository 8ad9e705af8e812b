// run: 10 100 1000 => 1110 | 1111
read p
read q
read r
L1: t1 = i + p
t2 = t1 + q
t3 = t2 + r
print t3
i = i + 1
if i < 2 goto L1
