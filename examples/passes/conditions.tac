    if n < 10 goto L1
    if n < 0 goto L1
    x = n
L1:
