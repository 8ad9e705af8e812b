// run: 1 => 0 6
read z
for (i = z; i < 4; i++) a[i] = i
i = 0
for (i = z; i < 4; i++) b[i] = 6
print b[0], b[1]
