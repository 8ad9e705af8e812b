// With `--local`, nothing is known of a sum in another block.
// shows: tac-parse | tac-opt --pass algebra --local | tac-print | grep 'x =' => x = t1 - b
// shows: tac-parse | tac-opt --pass algebra | tac-print | grep 'x =' => x = a
read a
read b
t1 = a + b
if a < 0 goto L1
x = t1 - b
print x
L1: print t1
