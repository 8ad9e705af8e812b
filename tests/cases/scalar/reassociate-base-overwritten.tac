// run: 3 => 12 | 0 16
read i
x = 4 * i
print x
x = 0
t2 = i + 1
t3 = 4 * t2
print x, t3
