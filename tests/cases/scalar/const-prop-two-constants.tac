// Different constants meet, and so do 0.0 and -0.0.
// run: 0 => 1 1
// run: 1 => 2 0
read c
k = 1
z = 0.0
if c == 0 goto L1
k = 2
z = -0.0
L1: r = 1.0 / z
p = r > 0.0
print k, p
