// Each sum leads from one object into another.
// run: => 1 7 0 5
a[0] = 1; b[0] = 2
p = &a[0]
d = b - a
q = d + p
*q = 7
m = alloc 2; n = alloc 2
e = n - m
r = m + e
*r = 5
print a[0], b[0], m[0], n[0]
