// The integers wrap before their sum becomes a float, with --fast-math too.
// shows: tac-parse | tac-opt --pass licm --fast-math | tac-run -- 9223372036854775807 0.5 => 0 | 1
float f, x
read p
read f
L1: t1 = i + p
x = t1 + f
t2 = x < 0.0
print t2
i = i + 1
if i < 2 goto L1
