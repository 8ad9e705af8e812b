    goto L2
L1: y = x + 1
    goto L3
L2: x = a * b
    goto L1
L3: z = y + 1
