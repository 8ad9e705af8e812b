// Each iteration needs the cells that the last two have stored.
// run: 10 => 34
// run: 2 => 1
// gain: tac-opt --pass rotate,carry ; 10 ; load <= 3
read n
a[0] = 0
a[1] = 1
i = 2
L1: if i >= n goto L2
t1 = i - 1
t2 = i - 2
x = a[t1]
y = a[t2]
a[i] = x + y
i = i + 1
goto L1
L2: print a[n - 1]
