// A float array gives back a float, and an integer array truncates.
// run: 3 => 3.0 2
float f[4]
int a[4]
read i
f[0] = i
a[0] = 2.5
x = f[0]
y = a[0]
print x, y
