L1: if i >= n goto L2
    s = s + i
    i = i + 1
    goto L1
L2:
