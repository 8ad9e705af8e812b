    k = 4
    if k > 0 goto L1
    k = n
L1: m = k * n
