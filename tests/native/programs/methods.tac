// Calls through addresses convert their arguments and results, and a wild one traps.
// compare: -- 0
// compare: -- 1
// compare: -- 2
// compare: -- 3
// compare: -- 4
// compare: -- 5
// compare: -- 6
table methods = half, second, stop
proc half(float x) { return x / 2 }
proc second(a, b) { return b[0] }
proc stop() { print "stopped"; halt }
float f
read way
t = addressof methods
p = t[0]
q = t[1]
v[0] = 8
f = (*p)(3)
n = (*p)(7, 0)
m = (*q)(0, v)
print t, p, f, n, m
if way == 1 goto few
if way == 2 goto moved
if way == 3 goto change
if way == 4 goto beyond
if way == 5 goto cells
if way == 6 goto number
r = t[2]
n = (*r)()
few: n = (*q)(1)
moved: p = p + 1
n = (*p)(1)
change: t[0] = q
beyond: p = t[3]
cells: n = *p
number: n = (*way)(1)
