// The three counters stay 1 apart, so each cell that the loop reads is one that it has just written.
// gain: tac-opt --pass iv-merge,reassociate,dce ; 40 ; add <= 80
// gain: tac-opt -O3 ; 40 ; load <= 42
// run: 40 => 63245986
int a[64]
read n
a[0] = 0
a[1] = 1
i = 2
j = 1
k = 0
L1: t1 = a[j]
t2 = a[k]
t3 = t1 + t2
a[i] = t3
i = i + 1
j = j + 1
k = k + 1
if i < n goto L1
print t3
