t1 = x + 1
t2 = x + 1
t3 = t1 * t2
x = t3
