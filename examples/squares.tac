// Fills an array with scaled squares and adds up the even ones, as a naive front end leaves it.
    read n
    read k
    sum = 0
    i = 0
L1: if i >= n goto L3
    t1 = k + 1
    t2 = i * i
    t3 = t1 * t2
    t4 = 4 * i
    a[t4] = t3
    t5 = i % 2
    if t5 != 0 goto L2
    t6 = 4 * i
    t7 = a[t6]
    t8 = sum + t7
    sum = t8
L2: t9 = i + 1
    i = t9
    goto L1
L3: print sum
