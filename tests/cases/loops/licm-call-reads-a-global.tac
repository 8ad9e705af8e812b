// The loop is sure to make the call, but changes what the callee reads.
// run: => 6
int g
proc get() { return g }
L1: x = get()
s = s + x
g = g + 1
i = i + 1
if i < 4 goto L1
print s
