// run: 4 => 2
read n
L1: if c goto L2
s = s + 1
L2: c = 1 - c
i = i + 1
if i < n goto L1
print s
