// The copy of a loop's body goes back to the original.
// run: 2 => 1 | 2
// shows: tac-parse | tac-opt --pass tail-dup | tac-print | grep -c 'goto L1' => 2
read n
if n < 0 goto L2
goto L1
L2: n = 0 - n
L1: i = i + 1
print i
if i < n goto L1
