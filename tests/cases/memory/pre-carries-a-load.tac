// The cell that one iteration stores is the one that the next loads.
// run: 5 => 5
// gain: tac-opt --pass pre ; 5 ; load <= 2
read n
i = 0
L1: t1 = a[i]
t2 = t1 + 1
i = i + 1
a[i] = t2
if i < n goto L1
x = a[n]
print x
