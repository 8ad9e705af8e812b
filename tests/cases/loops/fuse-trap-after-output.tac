// shows: tac-parse | tac-opt --pass fuse | tac-dom | jq '.procs[0].loops | length' => 2
for (i = 0; i < 4; i++) print i
for (i = 0; i < 4; i++) a[i] = 8 / i
