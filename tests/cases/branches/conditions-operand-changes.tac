// run: 1 2 => 2
read a
read b
if a >= b goto L1
a = a + 5
if a >= b goto L1
print 1
return
L1: print 2
