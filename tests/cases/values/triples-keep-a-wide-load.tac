// The listing points q only at 32-bit cells, but missing code may point it at b.
// shows: tac-parse | tac-print --to triples | tac-parse | tac-run --set b=4294967296 --effect 'move#1:q=&b' => move() | 4294967296 4294967296
int32 A[10]
int64 a
q = &A[0]
call move()
a = q[0]
print a, b
