// gain: tac-opt --pass and-or,dce ; 1 2 ; land <= 0
// run: 1 2 => 1
// run: 3 2 => 0
// run: 1 0 => 0
read a
read b
t1 = a < b
t2 = b == 2
t3 = t1 && t2
if t3 goto L1
print 0
return
L1: print 1
