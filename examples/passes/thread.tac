    t1 = 1
    if a < b goto L1
    t1 = 0
L1: if t1 != 0 goto L2
    x = b
L2:
