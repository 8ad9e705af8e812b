// `t1` has a second user, a callee reads `g`, and `v` changes before the second half of its sum.
// run: 10 100 => 10 | 110 | 10 | 110 | 110 | 11 | 111 | 11 | 111 | 115
int g
proc show() { print g }
read p
read q
L1: t1 = i + p
t2 = t1 + q
print t1
print t2
g = i + p
t3 = g + q
call show()
print t3
g = 0
t4 = v + p
v = v + 5
t5 = t4 + q
print t5
i = i + 1
if i < 2 goto L1
