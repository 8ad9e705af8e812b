a[i] = 0
a[i] = v
b[j] = 3
x = a[i]
