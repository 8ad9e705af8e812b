// `4 * i == 4 * n` holds at `i = 2`, since `4 * n` wraps.
// run: 4611686018427387906 => 40
read n
i = 0
k = 0
L1: i = i + 1
    k = k + 4
    a[k] = 1
    if k >= 40 goto L2
    if i != n goto L1
L2: print k
