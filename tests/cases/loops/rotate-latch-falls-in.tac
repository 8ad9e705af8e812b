// One latch falls into the header, so it cannot be sent to a copy. The entry gets the copy.
// run: 4 => 1 | 3 | 4
// shows: tac-parse | tac-opt --pass rotate | tac-print | head -2 => read n | if i >= n goto L4
read n
goto L1
L2: i = i + 1
if i % 2 == 1 goto L3
goto L1
L3: print i
L1: if i < n goto L2
print i
