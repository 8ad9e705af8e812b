// n > 0 says nothing of n + 1, which may wrap.
// run: 9223372036854775807 => 1
// run: 5 => 2
read n
if n <= 0 goto L2
m = n + 1
if m > 0 goto L2
print 1
return
L2: print 2
