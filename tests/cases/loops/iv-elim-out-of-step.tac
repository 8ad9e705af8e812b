// `k` gains three times what `i` does in one block, but not in the other.
// run: 6 1 => 24
read n
read c
i = 0
k = 0
L1: i = i + 1
    k = k + 3
    if c == 0 goto L2
    i = i + 1
    k = k + 5
L2: a[k] = 1
    if k > 100 goto L3
    if i != n goto L1
L3: print k
