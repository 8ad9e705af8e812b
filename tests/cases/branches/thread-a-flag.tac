// Each path has set the flag, so neither tests it.
// run: 1 2 => 1
// run: 2 1 => 0
// gain: tac-opt --pass thread ; 1 2 ; branch <= 1
// gain: tac-opt ; 2 1 ; steps <= 5
read a
read b
t1 = 1
if a < b goto L1
t1 = 0
L1: if t1 != 0 goto L2
print 0
return
L2: print 1
