// `(call, T1, 1, x)` would be read as `T1 = call x, 1`.
// shows: tac-parse | tac-print --to quads | tac-parse | tac-run => 4
// shows: tac-parse | tac-print --to triples | tac-parse | tac-run => 4
proc T1(n) { return n + 1 }
x = T1(3)
print x
