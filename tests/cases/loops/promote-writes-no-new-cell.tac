// A loop that never runs leaves the cell unwritten.
// shows: tac-parse | tac-opt --pass promote | tac-run --state | grep -c '^a' => 0
// shows: tac-parse | tac-opt -O3 | tac-run --state | grep -c '^a' => 0
L1: if i >= n goto L2
t1 = a[0]
t2 = t1 + i
a[0] = t2
i = i + 1
goto L1
L2:
