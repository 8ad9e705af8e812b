// The only latch is a branch, whose other way a copy of the header would lose.
// run: 9 => 1 | 2 | 3 | 9
read n
L1: if i >= n goto L3
L2: i = i + 1
if i > 3 goto L1
print i
if i < 99 goto L2
L3: print i
