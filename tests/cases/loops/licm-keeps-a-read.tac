// A `read` has no operands, but gives something new each time.
// run: 1 2 4 => 7
L1: read x
s = s + x
i = i + 1
if i < 3 goto L1
print s
