// `t1` points into `b`. A store to `a[d]` would seem to leave `b` alone, and the second load of `b[0]` would go.
// run: => 9 7
// shows: tac-parse | tac-gen | tac-peep | tac-run => 9 7
int a[4], b[4]
b[0] = 7
y = b[0]
d = b - a
t1 = a + d
*t1 = 9
x = b[0]
print x, y
