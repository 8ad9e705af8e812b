// A store through the plain copy converts nothing, also when a pass has put the declared pointer in its place.
// run: 0 => 5000000000 2.5
// shows: tac-parse | tac-opt --pass copy-prop | tac-print | tac-parse | tac-run -- 0 => 5000000000 2.5
struct Box { int content }
int32 *p
Box *b
read i
p = alloc 1; q = p; q[0] = 5000000000
b = alloc 1; c = b; c[0] = 2.5
x = q[i]; y = c[i]
print x, y
