// Subtraction does not commute, and an integer quotient is not a float one.
// run: 7 2 => 5 -5 3 3.5
float f
read a
read b
f = a
w = a - b
x = b - a
y = a / b
z = f / b
print w, x, y, z
