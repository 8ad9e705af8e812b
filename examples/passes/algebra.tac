x = y * 1
t1 = a + b
z = t1 - b
