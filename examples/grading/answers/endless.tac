t1 = 4 * i
L: t2 = a[t1]
goto L
