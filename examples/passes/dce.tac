    read n
L1: u = u * 3
    i = i + 1
    if i < n goto L1
    print i
