// The copy stays in the loop, and the load cannot be written with the array in the pointer's place.
// run: => 7 | 7
// shows: tac-parse | tac-opt --pass licm | tac-print | grep -c '= \*p' => 1
int a[4]
a[0] = 7
L1: p = a
t1 = *p
print t1
p = 0
i = i + 1
if i < 2 goto L1
