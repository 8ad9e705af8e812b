// `i - 1` wraps, so the first test leaves, although the fourth would not.
// run: -9223372036854775808 -9223372036854775800 => 0
read i
read n
L1: t1 = i - 1
    if t1 >= n goto L2
    c = c + 1
    i = i + 1
    goto L1
L2: print c
