// The float comes through a subscript that is not known, a callee, and a formal by reference.
// run: 1 => 1.25 1.75 2.25
proc put_second(q, x) { q[1] = x }
proc set(ref cell) { cell = 4.5 }
read i
a = alloc 2; b = alloc 2; c = alloc 2
a[i] = 2.5
call put_second(b, 3.5)
call set(c[1])
x = a[1]; y = b[1]; z = c[1]
print x / 2, y / 2, z / 2
