// Starting from `i` makes no operation dead: `t1` has another use, and `t2` is only a copy.
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep '[xy] =' => x = t1 + 2 | y = t2 + 2
read i
t1 = i + 1
x = t1 + 2
t2 = i
y = t2 + 2
print t1, x, y
