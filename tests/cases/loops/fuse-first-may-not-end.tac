// For an odd `n` nothing is ever printed.
// shows: tac-parse | tac-opt --pass fuse | tac-dom | jq '.procs[0].loops | length' => 2
read n
for (i = 0; i != n; i = i + 2) a[i] = 1
for (j = 0; j != n; j = j + 2) print j
