// Nothing but the names that take them says that these calls return floats.
// shows: tac-parse | tac-print --to triples | tac-parse | tac-run --effect f:return=0.5 => f(1) | f(2) | 1.0
// shows: tac-parse | tac-print --to indirect-triples | tac-parse 2>/dev/null | tac-run --effect f:return=0.5 => f(1) | f(2) | 1.0
float f(int n);
x = f(1)
t1 = f(2)
t2 = x + t1
print t2
