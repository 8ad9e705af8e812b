// Both ways back now meet the test at the bottom.
// run: 5 => 1 | 3 | 5
// run: 0 => 0
// gain: tac-opt --pass rotate ; 5 ; jump <= 0
read n
L1: if i >= n goto L2
i = i + 1
t1 = i % 2
if t1 == 0 goto L1
print i
goto L1
L2: if n goto L3
print n
L3:
