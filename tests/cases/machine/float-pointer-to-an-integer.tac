// The declaration of p is not true, so the load still converts.
// run: => 3.0
int k
float *p
k = 3
p = &k
print *p
