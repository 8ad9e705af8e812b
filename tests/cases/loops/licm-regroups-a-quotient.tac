// The invariant factors meet in front of the loop, on whichever side of the division they stand.
// run: 6.0 2.0 => 36.0 | 28.0
// gain: tac-opt --pass licm --fast-math ; 6.0 2.0 ; div <= 4
float a, b, s, u, v
read a
read b
v = 1.0
for (k = 1; k <= 3; k++) {
    s = s + a * k / b
    u = u + a / v * b
    v = v * 2.0
}
s = s + s
print s
u = u + 7.0
print u
