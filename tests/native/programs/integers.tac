// What C leaves undefined. The input is spelt in every way that it may be.
// compare: -- -9223372036854775808 -1
// compare: -- 9223372036854775807 64
// compare: -- −7 < 2.0\n
// compare: < +3,\r\n\n  true
// compare: -- 5 0
// compare: -- 5 1.5
// compare: < 5 9223372036854775808
// compare: < 5 0x10
// compare: -- 5
// convention: caret=power
read a
read b
print a + b, a - b, a * b, -a, abs(a), a << b, a >> b, a & b, a | b, a xor b, 2 xor 8, a < a, min(a, b)
print a / -1, a % -1, a / 3, a % 3, a / b, a % b
print a ^ b
