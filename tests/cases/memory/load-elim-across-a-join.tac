// run: 0 => 2
// run: 1 => 1
// gain: tac-opt --pass load-elim ; 1 ; load <= 0
read c
if c == 0 goto L1
a[c] = 1
goto L2
L1: a[c] = 2
L2: x = a[c]
print x
