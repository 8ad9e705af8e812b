// a[i] and a[i + 1] are two cells, so the store leaves the first alone.
// run: 2 => 5
// gain: tac-opt --pass load-elim ; 2 ; load <= 0
read i
a[i] = 5
j = i + 1
a[j] = 6
x = a[i]
print x
