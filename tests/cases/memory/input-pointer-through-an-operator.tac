// The two addresses cancel, and leave the input.
// shows: tac-parse | tac-opt -O1 | tac-run --set 'p=&x' => 6
r = &y
if c goto L
r = &x + (p - &x)
L: x = 1
*r = 5
print x + 1
