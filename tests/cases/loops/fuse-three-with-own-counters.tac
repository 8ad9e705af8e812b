// shows: tac-parse | tac-opt --pass fuse | tac-dom | jq '.procs[0].loops | length' => 1
// run: 4 => 18 4 4
// run: 0 => 0 0 0
read n
for (i = 0; i < n; i++) a[i] = i
for (j = 0; j < n; j++) b[j] = a[j] * 2
for (k = 0; k < n; k++) s = s + a[k] + b[k]
print s, i, j
