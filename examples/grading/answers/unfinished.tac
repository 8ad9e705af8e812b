t1 = 4 * i
t2 = a[t1]
t3 = t2 *
