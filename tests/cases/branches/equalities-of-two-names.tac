// Behind the test, `x - y` is 0 and `y * k` is known. Where the two ways have met again, neither holds.
// gain: tac-opt --pass equalities,algebra,cse ; 4 4 3 ; mul <= 1
// gain: tac-opt -O2 ; 4 4 3 ; sub <= 1
// run: 4 4 3 => 12 | 0 12 | 0
// run: 4 5 3 => 12 | -1
read x
read y
read k
a = x * k
print a
if x != y goto L1
b = x - y
c = y * k
print b, c
L1: d = x - y
print d
