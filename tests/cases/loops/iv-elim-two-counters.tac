// shows: tac-parse --no-overflow | tac-opt --pass cse,copy-prop,iv-strength,copy-prop,dce,iv-elim | tac-print | grep -c '^[ij] = [ij]' => 0
// run: 0 5 => 5 0
read i
read j
a[20] = 5
L1: t1 = 4 * i
t2 = 4 * j
x = a[t1]
y = a[t2]
a[t1] = y
a[t2] = x
i = i + 1
j = j - 1
if i < j goto L1
print a[0], a[20]
