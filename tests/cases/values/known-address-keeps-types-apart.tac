// Each address leads to one procedure, so the float that `scale` is given says nothing about `n`.
// run: => 5.0 | 3
proc scale(x) { return x * 2 }
proc half(n) { return n / 2 }
p = addressof scale
q = addressof half
a = (*p)(2.5)
b = (*q)(7)
print a
print b
