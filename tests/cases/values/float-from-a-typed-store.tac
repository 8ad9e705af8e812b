// The floats go in through a field and a declared pointer, and come out through pointers that say nothing.
// run: => 1.5 2.0 3
struct P { int n; float x }
P *p
proc set(float *f) { f[0] = 2 }
p = new P
p->n = 7
p->x = 1.5
a = &p->x
b = &p->n
q = alloc 1
call set(q)
x = *a; y = q[0]; k = *b
print x, y, k / 2
