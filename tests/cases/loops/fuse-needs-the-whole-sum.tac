// run: => 6
s = 0
for (i = 0; i < 4; i++) s = s + i
for (i = 0; i < 4; i++) a[i] = s
print a[0]
