// Both arms copy the same variable.
// run: 1 4 => 1 | 5
// run: 0 4 => 5
// shows: tac-parse | tac-opt --pass copy-prop | tac-print | grep + => z = y + 1
read c
read y
if c == 0 goto L1
x = y
print c
goto L2
L1: x = y
L2: z = x + 1
print z
