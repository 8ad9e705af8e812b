// run: 6 => 3.5 0.5
float t1
read i
t1 = i + 1
t2 = t1 / 2
t1 = 0.5
print t2, t1
