// Where `int` has 32 bits, only the destinations say that these have 64.
// int: 32
// live-out: a, b, c, g, h
// shows: tac-parse | tac-opt --pass const-prop | tac-print --to triples | tac-parse | tac-run --state -- 40 => a = 10995116277760 | b = 4294967296 | c = 2147483650 | g = 2147483648 | h = 2147483648
int64 g, h, m, d, e, f, n, a, b, c
read n
d = 10
a = d << n
e = 65536
b = e * e
f = -3
c = 2147483647 - f
m = -2147483648
g = -m
h = abs(m)
