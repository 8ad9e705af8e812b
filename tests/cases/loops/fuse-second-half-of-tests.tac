// After its exit test the first loop only branches, but that reads the counter which the second steps early.
// run: => 2
i = 0
L1: if i >= 3 goto L2
W: if i == 3 goto W
i = i + 1
goto L1
L2: i = 0
L3: i = i + 1
if i > 3 goto L4
a[i] = i
goto L3
L4: x = a[2]
print x
