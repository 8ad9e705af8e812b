// The integer `i` has lost the fraction of `-f`, so `-i * g` is not `f * g`.
// run: 2.5 4.0 => 8.0
// shows: tac-parse | tac-opt --pass algebra | tac-print | grep 'h =' => h = i * t1
float f, g, h, t1
int i
read f
read g
i = -f
t1 = -g
h = i * t1
print h
