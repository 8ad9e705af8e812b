// `1 & 2` is false although both halves are true.
// run: 1 2 => 0
read a
read b
t3 = a & b
if t3 goto L1
print 0
return
L1: print 1
