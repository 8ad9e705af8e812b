// The path to the decided test passes a branch whose two ways meet.
// run: 1 => 5
// run: 0 => 6
read n
t = 1
if n > 0 goto L1
t = 0
L1: if t < 3 goto L2
L2: if t == 0 goto L3
print 5
return
L3: print 6
