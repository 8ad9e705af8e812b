// run: 4 => 4 | 5 | 6
// gain: tac-opt --pass layout ; 4 ; jump <= 0
read i
goto L2
L1: print j
goto L3
L2: print i
j = i + 1
goto L1
L3: k = j + 1
print k
