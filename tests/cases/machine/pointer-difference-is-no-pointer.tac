// `t1` is a distance, so `t2` points to an integer, which the load has to convert.
// run: => 7.0
float a[4], x
int b[4]
float *p
p = &a[2]
b[2] = 7
t1 = p - a
t2 = b + t1
x = *t2
print x
