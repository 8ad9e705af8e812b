// What the allocator stores itself is in the objects of all its calls.
// run: => 0.25 0.25 0.25
proc make() { p = alloc 1; p[0] = 0.5; return p }
proc link(next) { q = alloc 1; q[0] = next; return q }
a = call make(); b = call make()
last = call link(0); first = call link(b)
c = first[0]
x = a[0]; y = b[0]; z = c[0]
print x / 2, y / 2, z / 2
