// A pointer might reach `k` and `m`. They are unset above the loop. `k` needs no first value, and loading `m` would make it an input.
// run: 6 => 6
// shows: tac-parse | tac-opt --pass promote | tac-print | grep -c '= [km]$' => 0
// shows: tac-parse | tac-opt --pass promote --explain 2>&1 >/dev/null | grep -c 'only these statements touch `k`' => 1
// shows: tac-parse | tac-opt --pass promote --explain 2>&1 >/dev/null | grep -c 'make it an input' => 1
proc unused(p) { return *p }
read n
i = 2
L1: k = -1
if i == n goto L2
m = 3
L2: i = i - 1
if 0 <= i goto L1
print n
