// `j` starts anew above the outer test, and so leaves the nest as 0.
// run: 3 => 0 7
read n
k = 0
L1: j = 0
if k >= n goto L4
L2: if j >= n goto L3
a[j, k] = 7
j = j + 1
goto L2
L3: k = k + 1
goto L1
L4: print j, a[1,1]
