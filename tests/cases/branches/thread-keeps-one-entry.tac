// The first test of the loop is known, but passing it would give the loop a second entry.
// run: => 0 | 1
// shows: tac-parse | tac-opt --pass thread | tac-print | grep -c goto => 2
i = 0
L1: if i >= 2 goto L2
print i
i = i + 1
goto L1
L2:
