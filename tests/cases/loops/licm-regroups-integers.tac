// run: 10 3 4 => 115
// gain: tac-opt --pass licm,dce ; 10 3 4 ; add <= 31
read n
read p
read q
i = 0
L1: t1 = i + p
t2 = t1 + q
s = s + t2
i = i + 1
if i < n goto L1
print s
