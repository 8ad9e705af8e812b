// Starting from `x` frees no operation: the operand comes from a load, which is for `load-elim`.
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep 'y =' => y = t2 + 2
t1 = a[i]
x = t1 + 1
t2 = a[i]
y = t2 + 2
