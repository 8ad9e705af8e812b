t1 = 4 * i
x = a[t1]
t2 = i + 1
t3 = 4 * t2
y = a[t3]
