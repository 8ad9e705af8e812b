t1 = i << 2
t2 = a[t1]
t3 = t2 + t2
t4 = j << 2
a[t4] = t3
x = a[t1]
y = t3 / 4
