// The inner counter starts at 1 whatever is read, but the reading has to stay.
// run: 2 10 20 30 => 30 7
read n
k = 0
L1: if k >= n goto L4
read x
t1 = x + 1
j = t1 - x
L2: if j >= n goto L3
a[j, k] = 7
j = j + 1
goto L2
L3: k = k + 1
goto L1
L4: read y
print y, a[1,1]
