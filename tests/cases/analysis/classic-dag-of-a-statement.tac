// shows: tac-parse | tac-print => t1 = x + 1 | t2 = x + 1 | x = t1 * t2
// shows: tac-parse | tac-opt --pass dag | tac-print => t1 = x + 1 | x = t1 * t1
x = (x + 1) * (x + 1)
