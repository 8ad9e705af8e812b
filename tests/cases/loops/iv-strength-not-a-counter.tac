// run: => 60
s = 0
for (i = 1; i < 9; i = i + i) s = s + 4 * i
print s
