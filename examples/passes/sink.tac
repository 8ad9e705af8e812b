    t1 = a * b
    if c goto L1
    x = t1 + 1
L1:
