// The test sees the old value of `k`, which ends beyond the bound.
// run: 3 => 4 7
read n
k = 0
L1: t = k
k = k + 1
if t >= n goto L4
j = 0
L2: if j >= n goto L3
a[j, 0] = 7
j = j + 1
goto L2
L3: goto L1
L4: print k, a[1,0]
