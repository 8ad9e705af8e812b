// gain: tac-opt --pass double,rename,copy-prop,dce,sink,coalesce ; 1000 ; copy <= 12
// run: 1000 => 1597
read n
a = 0
b = 1
L1: c = a + b
a = b
b = c
if c < n goto L1
print b
