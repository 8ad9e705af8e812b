// Both counters are read after their steps, so `j = i + 5` would be one more addition.
// shows: tac-parse | tac-opt --pass iv-merge --explain 2>&1 >/dev/null | grep -c 'steps as' | cat => 0
// run: 2 => 6 | 7
read n
i = 0
j = 5
L1: i = i + 1
j = j + 1
print j
if i < n goto L1
