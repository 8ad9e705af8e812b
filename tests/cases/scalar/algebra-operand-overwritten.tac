// Once `a` has changed, `t1` is no longer `a + b`.
// run: 3 4 => 3 0
// shows: tac-parse | tac-opt --pass algebra | tac-print | grep 'x =' => x = t1 - b
read a
read b
t1 = a + b
a = 0
x = t1 - b
print x, a
