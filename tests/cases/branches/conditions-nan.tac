// A float that is not less than 1 need not be at least 1.
// run: 0.0 => 3
// run: 2.0 => 2
float x
read x
y = x / x
if y < 1.0 goto L1
if y >= 1.0 goto L2
print 3
return
L1: print 1
return
L2: print 2
