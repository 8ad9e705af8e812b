// A quotient has no constant term. That it is computed twice is for `cse`.
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep 'y =' => y = t2 / b
t1 = a + 1
x = t1 / b
t2 = a + 1
y = t2 / b
