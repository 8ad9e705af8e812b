t1 = a < b
t2 = c == d
t3 = t1 && t2
ifFalse t3 goto L1
x = 1
L1:
