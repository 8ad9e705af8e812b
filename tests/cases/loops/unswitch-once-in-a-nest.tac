// The inner loop goes with the outer one, so its own test waits for the next run.
// run: 0 => 4
// run: 1 => 0
// shows: tac-parse | tac-opt --pass unswitch --explain 2>&1 >/dev/null | grep -c 'never changes' => 1
read c
L1: j = 0
L2: if c goto L3
s = s + 1
L3: j = j + 1
if j < 2 goto L2
i = i + 1
if i < 2 goto L1
print s
