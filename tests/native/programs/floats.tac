// Floats of every size print in their shortest form. Powers of two have a nearer neighbour below than above.
// compare: -- 1125899906842624.25 0.3 1e23
// compare: -- -0.0 nan -inf
// compare: -- 5e-324 1.7976931348623157e308 9999999999999998.0
// compare: -- 0.0001 0.00009999 1e16
float a, b, c, x, y
int n
read a
read b
read c
print a, b, c, -a, a + b, a / b, a % b, a ^ b, b ^ 2, sqrt(b), abs(c)
print min(a, b), max(a, b), min(b, c), max(a, 0.0), min(0.0, a), sin(0.3), exp(b), log(b)
print a < b, a == a, b != b, !a, a && b
n = a
print n
n = b
print n
n = c
print n
x = 1.0
y = 1.0
i = 0
L: x = x * 2
y = y / 2
print x, y, x / 3, y * 0.7, x + 0.25
i = i + 1
if i < 1080 goto L
