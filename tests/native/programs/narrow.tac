// 32-bit numbers wrap and round at their own width.
// compare: -- -2147483648 -1 0.1 3
// compare: -- 2147483647 33 16777216 1e-45
// compare: -- 4294967301 -7 1e30 nan
// compare: -- 7 0 1e39 -0.0
// compare: < 7 3e9
// convention: caret=power
int32 a, b, n
float32 f, g, h
float d
read a
read b
read f
read g
wide = a
wide = wide * wide + 16777217
n = wide
h = wide
d = f
print n, h, d, f + g, f * g, f / g, f % g, sqrt(f), sin(f), f ^ g, min(f, g), -f, f < g, f + 0.1f
n = f
print n, a + b, a - b, a * b, -a, abs(a), a << b, a >> b, a >= -2147483648, a <= 2147483647, wide && g
h = 1.0f
g = 1.0f
i = 0
L: h = h * 2.0f
g = g / 2.0f
print h, g, h / 3.0f, g * 0.7f
i = i + 1
if i < 152 goto L
print a / b, a % b, a ^ b
