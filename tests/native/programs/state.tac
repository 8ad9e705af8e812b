// A fragment's inputs and its final state, with subscripts of every kind.
// compare: --set i=3 --set a[3]=7 --set m[1][2]=5 --set f=0.5
// compare: --set i=-4000000000 --set j=1 --set m[1,2]=6
// compare: --set i=1000 --set j=2
// compare: --set a=1
float f
a[i] = a[i]
b[i] = a[i] + m[1, 2]
m[i, j] = 1
m[i] = 2
m[i, j, -1] = 3
p = &m[i, j]
k = 0
L: b[k * 7] = k
k = k + 1
if k < 200 goto L
f = f * 3
if j == 1 goto elsewhere
if j == 2 goto E
return f
E:
