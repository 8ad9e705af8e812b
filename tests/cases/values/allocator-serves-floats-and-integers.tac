// Each call of a procedure that allocates makes objects of its own, also through a second such procedure.
// run: => 0.75 3 | 1.25 4
proc make(n) { p = alloc n; return p }
proc vector(n) { v = call make(n + 1); v[0] = n; return v }
a = call make(2); b = call make(2)
a[0] = 1.5; b[0] = 7
x = a[0]; y = b[0]
print x / 2, y / 2
c = call vector(1); d = call vector(1)
c[1] = 2.5; d[1] = 9
z = c[1]; w = d[1]
print z / 2, w / 2
