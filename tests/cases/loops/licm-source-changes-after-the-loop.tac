// `c` is a copy of `i` in the first loop, but `i` has another value in front of the second.
// run: 7 1 => 7
read i
read c
L1: b[j] = c
    c = i
    j = j + 1
    if j < 3 goto L1
i = 2
L2: a = c
    i = i - 1
    if i > 0 goto L2
print a
