// `4 * (i + 1)` depends on `i`, but is not a constant away from it.
// run: 3 => 16
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep 'x =' => x = 4 * t1
read i
t1 = i + 1
x = 4 * t1
print x
