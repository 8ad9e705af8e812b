// run: 1 1 => 5 6
// run: 1 2 => 0 6
read i
read j
a[i] = 5
x = a[j]
a[i] = 6
y = a[i]
print x, y
