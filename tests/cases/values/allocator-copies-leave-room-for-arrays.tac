// The copies of an allocator leave room for an array whose address goes where their objects do.
// run: => 3 | 3
proc make(k, w) { p = alloc 2; p[0] = k; p[1] = w; return p }
proc half(q) { n = q[0]; return n / 2 }
int a[2]
a[0] = 7
print half(a)
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
o = make(7, 1.5); r = o + 1; x = *r; s = half(o); o = o + 0
print s
