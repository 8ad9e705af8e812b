// The store comes after the loop, so the load may leave it.
// shows: tac-parse | tac-opt --pass licm | tac-print | head -2 => R0 = *r1 | L:
L: R0= load(r1)
r2 = r2 + R0
if r2 < 100 goto L
store(r1, r2)
