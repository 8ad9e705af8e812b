    goto L1
    y = 0
L1: x = y
