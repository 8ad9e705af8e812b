// gain: tac-opt --pass rename,copy-prop,dce ; 1234 ; copy <= 0
// run: 1234 => 111
read n
q = n / 10
n = q
q = n / 10
r = n - q
print r
