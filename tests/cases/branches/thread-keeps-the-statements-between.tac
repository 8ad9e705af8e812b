// run: 1 => 7 | 1
// run: 0 => 7 | 0
read a
f = 0
if a == 0 goto L1
f = 1
L1: print 7
if f goto L2
print 0
return
L2: print 1
