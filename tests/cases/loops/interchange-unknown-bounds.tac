// Either loop may run no times, and the counters end as they did.
// shows: tac-parse | tac-opt --pass interchange --explain 2>&1 >/dev/null | grep -c 'order in memory' => 1
// run: 2 3 => 2 3 9
// run: 2 0 => 2 0 0
// run: 0 3 => 0 7 0
read n
read m
j = 7
s = 0
for (k = 0; k < n; k++)
    for (j = 0; j < m; j++) {
        a[j, k] = j + k
        s = s + a[j, k]
    }
print k, j, s
