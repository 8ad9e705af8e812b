// Floats round at each step.
// run: 9007199254740992.0 => 1
float x
read x
a = x + 1.0
b = a + 1.0
c = b == x
print c
