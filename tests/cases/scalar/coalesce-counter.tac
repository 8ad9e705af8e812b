// The temporary and the counter become one name, although a statement stands between.
// run: 3 => 3 3
// gain: tac-opt --pass coalesce ; 3 ; copy <= 1
read n
i = 0
L1: t1 = i + 1
a[t1] = t1
i = t1
if i < n goto L1
x = a[n]
print i, x
