// The first loop itself leaves `i` at the start of the second.
// run: => 0 | 1 | 2
i = 5
L1: k = i
i = 0
if k >= 8 goto L2
a[k] = 1
i = k + 1
goto L1
L2: if i >= 3 goto L3
print i
i = i + 1
goto L2
L3:
