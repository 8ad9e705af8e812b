// Both objects are reached through a third, and only one holds a float.
// run: => 3 2.5
box = alloc 2
c = alloc 1
c[0] = 7
a = alloc 1
a[0] = 2.5
box[0] = c
box[1] = a
p = box[0]
q = box[1]
n = p[0]
x = q[0]
h = n / 2
print h, x
