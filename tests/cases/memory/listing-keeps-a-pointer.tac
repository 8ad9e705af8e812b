// Once its only assignment has gone, `q` would be read back as an array.
// shows: tac-parse | tac-opt | tac-print | grep int => int *q
q = q
q[m] = 1
