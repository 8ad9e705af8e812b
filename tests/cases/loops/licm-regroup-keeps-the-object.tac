// `t2` is as far into `b` as `p` is into `a`.
// run: 3 => 5
int a[10], b[10]
read n
b[1] = 1
p = &a[0]
e = p + n
L1: t1 = p - a
t2 = t1 + b
*t2 = 5
p = p + 1
if p < e goto L1
print b[1]
