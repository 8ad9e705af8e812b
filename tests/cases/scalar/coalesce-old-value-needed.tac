// The old counter is read after the new one is computed.
// run: 2 => 0 | 1 | 2
read n
i = 0
L1: t1 = i + 1
print i
i = t1
if i < n goto L1
print i
