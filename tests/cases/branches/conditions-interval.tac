// Past the first test n is at least 10.
// run: 12 => 12
// run: -3 => 0
// gain: tac-opt --pass conditions ; 12 ; branch <= 1
read n
if n < 10 goto L1
if n < 0 goto L1
print n
return
L1: print 0
