// shows: tac-parse | tac-opt -O3 | tac-dom | jq '.procs[0].loops | length > 0' => true
read n
L1: n = n + 2
if n != 7 goto L1
print 1
