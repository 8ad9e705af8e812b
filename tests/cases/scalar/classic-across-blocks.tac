// The sum and the constant come from an earlier block. The test then always holds, and its other way goes.
// shows: tac-parse | tac-opt --pass cse,copy-prop | tac-print | grep -c 'b + c' => 1
// shows: tac-parse | tac-opt --pass const-prop,fold,unreachable | tac-print | grep -e if -e 'x[23] =' => x3 = t1 + t
// shows: tac-parse | tac-opt --pass strength --fast-math | tac-print | grep 't1 =' => t1 = a * 0.2
float a
k = 3
x1 = b + c
if k > 0 goto L1
x2 = 0
L1: t = b + c
x3 = a / 5 + t
