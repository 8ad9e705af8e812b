// No load may be carried: a store may reach the cell, only some iterations load it, and only some store it.
// run: 4 2 => 1 | 4 | 1
// shows: tac-parse | tac-opt --pass carry --explain 2>&1 >/dev/null | grep -c 'already' | cat => 0
// shows: tac-parse | tac-opt --pass carry --explain 2>&1 >/dev/null | grep -c 'might not load it' => 1
read n
read k
i = 1
L1: t1 = i - 1
a[i] = a[t1] + 1
a[k] = 0
i = i + 1
if i < n goto L1
print a[3]
i = 1
L2: t2 = i - 1
x = 2
if i < k goto L3
x = b[t2] + 1
L3: b[i] = x
i = i + 1
if i < n goto L2
print b[3]
i = 1
L4: t3 = i - 1
y = c[t3] + 1
if i == k goto L5
c[i] = y
L5: i = i + 1
if i < n goto L4
print c[3]
