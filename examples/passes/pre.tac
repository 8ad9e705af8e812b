    if c goto L1
    x = a * b
    goto L2
L1: x = 0
L2: y = a * b
