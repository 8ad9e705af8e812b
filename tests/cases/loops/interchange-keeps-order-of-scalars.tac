// run: => 17
s = 0
for (k = 0; k < 2; k++)
    for (j = 0; j < 2; j++)
        s = s * 4 + a[j, k] + j
print s
