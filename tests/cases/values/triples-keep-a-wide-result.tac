// Where `int` has 32 bits, only the destinations say that the load and the call give 64.
// int: 32
// shows: tac-parse | tac-print --to triples | tac-parse | tac-run --set 'p=&m' --set 'm[0]=5000000000' --effect f:return=6000000000 => f() | 5000000000 6000000000
long x, y
x = *p
y = f()
print x, y
