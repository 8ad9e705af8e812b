// The pointers reach their loads through `&p`, a cell with a moved address, a product and a subscript.
// run: => 1.5 2.5 3.5 4.5
proc make(out) { n = alloc 1; n[0] = 1.5; *out = n }
p = 0
call make(&p)
w = p[0]
cells = alloc 2; cells[1] = 2.5; box = alloc 1; box[0] = cells + 1
moved = box[0]
x = *moved
q = alloc 1; q[0] = 3.5; r = q * 1
y = r[0]
s = alloc 2; s[1] = 4.5; i = 1
z = i[s]
print w, x, y, z
