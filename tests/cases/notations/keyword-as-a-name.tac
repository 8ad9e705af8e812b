// A name may hide a keyword, whether it is used above its definition or only below.
// run: => 1 7
proc min(a, b) { return a + b }
x = max(1, 2)
proc max(a, b) { return a }
y = min(3, 4)
print x, y
