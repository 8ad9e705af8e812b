// The loop never follows `p`, which is no address.
// run: 0 0 => 3
read p
read c
i = 0
L1: if c == 0 goto L2
    *p = i
L2: i = i + 1
    if i < 3 goto L1
print i
