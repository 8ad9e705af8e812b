// With `--local`, a product in another block is no base.
// shows: tac-parse | tac-opt --pass reassociate --local | tac-print | grep 'x =' => x = 4 * t2
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep 'x =' => x = t1 + 4
read i
t1 = 4 * i
if i < 0 goto L1
t2 = i + 1
x = 4 * t2
print x
L1: print t1
