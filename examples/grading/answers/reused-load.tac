t1 = 4 * i
x = a[t1]
t3 = x * 2
t4 = 4 * j
a[t4] = t3
y = t3 / 4
