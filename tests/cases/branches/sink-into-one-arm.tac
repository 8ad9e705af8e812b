// run: 0 3 => 9
// run: 1 3 => 1
// gain: tac-opt --pass sink ; 1 3 ; mul <= 0
read c
read a
t1 = a * a
if c goto L1
print t1
return
L1: print c
