// run: 4 => 5
// gain: tac-opt --pass load-elim ; 4 ; load <= 0
// gain: tac-opt ; 4 ; steps <= 3
read n
x = n
p = &x
t1 = *p
t2 = t1 + 1
*p = t2
print x
