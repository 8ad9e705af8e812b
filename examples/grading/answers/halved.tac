t1 = 4 * i
t2 = a[t1]
t3 = t2 * 2
t4 = 4 * j
a[t4] = t3
x = a[t1]
y = t2 / 2
