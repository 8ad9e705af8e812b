    if a < b goto L1
    goto L2
L1: x = 1
L2: goto L3
    y = 2
L3:
