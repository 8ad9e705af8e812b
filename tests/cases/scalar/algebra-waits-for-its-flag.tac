// `(a * b) / b` is not `a` if the product wraps.
// run: 4611686018427387904 4 => 0
// shows: tac-parse | tac-opt --pass algebra | tac-print | grep 'x =' => x = t1 / b
// shows: tac-parse | tac-opt --pass algebra --no-overflow | tac-print | grep 'x =' => x = a
read a
read b
t1 = a * b
x = t1 / b
print x
