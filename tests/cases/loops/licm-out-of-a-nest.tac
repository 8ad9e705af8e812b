// One product leaves both loops, and the other only the inner one.
// run: 3 => 108
// gain: tac-opt --pass licm ; 3 ; mul <= 4
read n
i = 0
L1: j = 0
L2: t1 = n * n
t2 = i * n
s = s + t1
s = s + t2
j = j + 1
if j < n goto L2
i = i + 1
if i < n goto L1
print s
