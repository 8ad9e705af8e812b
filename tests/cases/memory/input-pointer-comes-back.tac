// `p` is an input, and may point to `b` when it has been through a cell.
// shows: tac-parse | tac-opt | tac-run --set 'p=&b' => 5
r = &c
P[0] = p
q = P[0]
b = 3
*q = 5
print b
