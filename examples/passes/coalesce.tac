t1 = i + 1
a[t1] = 0
i = t1
