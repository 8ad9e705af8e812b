// For a negative `n` the first loop runs for ages, and the division must not fail before that.
// shows: tac-parse | tac-opt --pass fuse | tac-dom | jq '.procs[0].loops | length' => 2
read n
for (i = 0; i != n; i++) a[i] = 1
for (j = 0; j != n; j++) b[j] = 8 / j
