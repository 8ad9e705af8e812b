// The division sees only the integer. Below L, either value may arrive.
// run: 6 1 => 3 7.0
// run: 6 0 => 3 2.5
read i
read k
t1 = i + 1
t2 = t1 / 2
if k goto L
t1 = 2.5
L: print t2, t1
