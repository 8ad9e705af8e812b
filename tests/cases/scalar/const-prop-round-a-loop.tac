// Only the optimistic analysis sees that k stays 1: the assignment that would change it is never reached.
// run: 5 => 5
// gain: tac-opt --pass const-prop,fold,unreachable ; 5 ; branch <= 5
read n
k = 1
s = 0
L1: if k == 1 goto L2
k = 2
L2: s = s + k
if s < n goto L1
print s
