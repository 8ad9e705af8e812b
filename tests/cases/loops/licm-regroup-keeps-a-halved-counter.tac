// `k / 2` cannot trap, but it has lost its remainder.
// shows: tac-parse | tac-opt --pass licm --fast-math | tac-run -- 1.0 => 0.0 | 0.0 | 1.0
float f, x
read f
L1: t1 = k / 2
x = t1 * f
print x
k = k + 1
if k < 3 goto L1
