L1: c = a + b
a = b
b = c
if c < n goto L1
print b
