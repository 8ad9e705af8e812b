// These differ from i by more than a constant at their start, in their step, or on one path.
// shows: tac-parse | tac-opt --pass iv-merge --explain 2>&1 >/dev/null | grep -c 'steps as' | cat => 0
// run: 3 => 3 6 6 2
read n
i = 0
j = n
k = 0
m = 0
L1: j = j + 1
k = k + 2
if i == 1 goto L2
m = m + 1
L2: i = i + 1
if i < n goto L1
print i, j, k, m
