L1: if c goto L2
    s = s + i
L2: i = i + 1
    if i < n goto L1
