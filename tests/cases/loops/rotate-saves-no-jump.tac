// The first loop's header has no exit, and the second loop is tested at both ends.
// shows: tac-parse | tac-opt --pass rotate --explain 2>&1 >/dev/null | grep -c 'now tested' => 0
L1: if c goto L2
print i
L2: if i >= n goto L3
i = i + 1
goto L1
L4: if j >= n goto L5
j = j + 1
if j < m goto L4 else goto L5
L3: goto L4
L5: print j
