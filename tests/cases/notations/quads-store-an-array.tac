// In `([]=, p, 0, P)` a reader would take `p` for the array, as another procedure subscripts it.
// shows: tac-parse | tac-print --to quads | tac-parse | tac-print --to tac | grep P => P[0] = p
proc first() { return p[0] }
P[0] = p
