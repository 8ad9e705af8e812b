// A field is reached by a sum, as front ends write it, and `p` is used for two objects.
// run: => 3 0.75 | 4
p = alloc 2
t1 = p + 1
*t1 = 7
*p = 1.5
t2 = p + 1
n = *t2
x = *p
print n / 2, x / 2
p = alloc 1
*p = 9
k = *p
print k / 2
