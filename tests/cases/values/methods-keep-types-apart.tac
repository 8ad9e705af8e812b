// Both methods stand first in their tables, take one more argument and read cell 1. Only one of them sees a float.
// run: => 3 3.75
table Counter = half
table Account = scale
proc half(self, n) { t = self[1]; u = t + n; v = u / 2; return v }
proc scale(self, r) { t = self[1]; u = t * r; return u }
c = alloc 2
t1 = addressof Counter
c[0] = t1
c[1] = 4
a = alloc 2
t2 = addressof Account
a[0] = t2
a[1] = 2.5
t3 = c[0]
t4 = t3[0]
x = (*t4)(c, 3)
t5 = a[0]
t6 = t5[0]
y = (*t6)(a, 1.5)
print x, y
