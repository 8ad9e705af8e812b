// Assigning a float to an integer truncates it, so that is no copy.
// run: => 2 2.0
int i
float f
i = 2.75
f = i
print i, f
