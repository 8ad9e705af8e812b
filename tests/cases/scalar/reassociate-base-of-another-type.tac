// A typed pointer is no base for an integer.
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep 'x =' => x = t1 - 1
float *p
int x, t1
t1 = p + 1
x = t1 - 1
