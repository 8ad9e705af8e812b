// Not even --fast-math regroups across a truncation, or makes a quotient of two integers.
// shows: tac-parse | tac-opt --pass licm --fast-math | tac-run -- 49.0 0.5 2 4 => 1 | 12.0 | 24.5 | 2 | 24.5 | 49.0
float d, h, v, y, z
int x, t
read d
read h
read a
read b
v = d
L1: x = v / d
print x
t = v * h
y = t * h
print y
t2 = v * a
z = t2 / b
print z
v = v + d
i = i + 1
if i < 2 goto L1
