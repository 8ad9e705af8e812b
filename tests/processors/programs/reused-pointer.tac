// One temporary holds an array of one dimension, and later a matrix. Neither gets the other's subscripts.
// input: 1
proc second(v) { return v[1] }
proc diagonal(w, i) { return w[i][i] }
int a[10], m[3][3]
read k
t1 = a
t1[k] = 5
print second(t1)
t1 = m
t1[k][k] = 7
print diagonal(t1, k)
print a[k], m[k][k]
