    x = 2 * 3.14
    y = 7 / 2
    if 8 < 5 goto L1
    z = 1 << 4
L1:
