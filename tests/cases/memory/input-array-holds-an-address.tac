// A cell of an input array may hold the address of anything.
// shows: tac-parse | tac-opt | tac-run --set 'a[0]=&x' => 6
a[1] = &y
r = a[i]
x = 1
*r = 5
print x + 1
