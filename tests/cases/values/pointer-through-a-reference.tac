// With a formal by reference, the reader falls back on groups of pointers, and on the number of arguments.
// run: => 1.5 | 2.5 | 3.5
proc first(ref q) { x = q[0]; print x }
proc show(a) { print a }
p = alloc 1; p[0] = 1.5; c = alloc 1; c[0] = p
call first(c[0])
cells = alloc 2; cells[1] = 2.5; box = alloc 1; box[0] = cells + 1
moved = box[0]
y = *moved
print y
d = alloc 1; d[0] = addressof show; m = d[0]
call m(3.5, 2)
