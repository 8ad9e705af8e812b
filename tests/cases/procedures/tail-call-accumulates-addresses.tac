// The accumulator holds the distance from `b` to `a`.
// run: => 9
proc f(p, q, n) { if n == 0 then return q + 3
 r = f(p, q, n-1)
 k = r - q
 return p + k }
a = alloc 9
b = alloc 9
x = f(a, b, z+1)
a[3] = 1
*x = 9
print a[3]
