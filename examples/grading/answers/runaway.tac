t1 = 4 * i
L: t1 = t1 + 4
goto L
