L1: t1 = g[0]
    t2 = t1 + i
    g[0] = t2
    i = i + 1
    if i < n goto L1
