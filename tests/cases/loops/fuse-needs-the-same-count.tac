// run: 3 => 3 4
read n
for (i = 0; i < n; i++) x = x + 1
for (i = 0; i < n + 1; i++) y = y + 1
print x, y
