// run: => 1.0
// shows: tac-parse | jq '.procs[0].code | length' => 4
t1 = 0
L: t1 = t1 + 0.5
if t1 < 1 goto L
print t1
