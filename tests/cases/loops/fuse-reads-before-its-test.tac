// The second loop reads `a[j]` before its test, and the first writes it after its own.
// run: => 28
i = 0
L1: if i >= 4 goto L2
    a[i] = 7
    i = i + 1
    goto L1
L2: j = 0
L3: x = a[j]
    s = s + x
    if j >= 4 goto L4
    j = j + 1
    goto L3
L4: print s
