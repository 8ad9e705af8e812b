// shows: tac-parse | tac-opt --pass rotate | tac-print => L1: | i = i + 1 | if i < n goto L1
L1: i = i + 1
if i < n goto L1
