// Each test looks one step ahead, so the counters end below the bound.
// run: 3 => 2 2 7
read n
k = 0
L1: j = 0
L2: a[j, k] = 7
if j + 1 >= n goto L3
j = j + 1
goto L2
L3: if k + 1 >= n goto L4
k = k + 1
goto L1
L4: print j, k, a[1,1]
