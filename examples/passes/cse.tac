    x = a * b
    if x > 0 goto L1
    x = 0
L1: y = b * a
