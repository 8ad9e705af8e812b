// run: 2 => 6 | 1 | 6 | 1
read n
L1: x = n * 3
print x
x = 1
print x
i = i + 1
if i < n goto L1
