// An `int` has 64 bits, so a listing may count 8 bytes for each, and must not run into the next array.
// input: 100
int a[100], b[100]
read n
i = 0
L1: t1 = 8 * i
    a[t1] = i
    b[t1] = 1000 + i
    i = i + 1
    if i < n goto L1
i = 0
L2: t1 = 8 * i
    x = a[t1]; y = b[t1]
    print x, y
    i = i + 1
    if i < n goto L2
