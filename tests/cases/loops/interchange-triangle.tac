// run: => 4
s = 0
for (k = 0; k < 3; k++)
    for (j = k; j < 3; j++)
        s = s + a[j, k] + k
print s
