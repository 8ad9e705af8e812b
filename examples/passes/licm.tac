L1: if i >= n goto L2
    t1 = p * q
    t2 = p / q
    s = s + t1
    s = s + t2
    i = i + 1
    goto L1
L2:
