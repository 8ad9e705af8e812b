// shows: tac-parse | tac-run 2>&1 | head -2 => 1 | 2
L1: i = i + 1
print i
goto L1
