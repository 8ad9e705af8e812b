// No order has fewer jumps, so the user's stays.
// shows: tac-parse | tac-opt --pass layout | tac-print => if a < b goto L1 | x = 1 | goto L2 | L1: | x = 2 | L2: | y = x
if a < b goto L1
x = 1
goto L2
L1: x = 2
L2: y = x
