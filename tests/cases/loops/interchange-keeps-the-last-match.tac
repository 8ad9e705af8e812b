// run: => 0
for (k = 0; k < 2; k++)
    for (j = 0; j < 2; j++)
        if (a[j, k] + j + k == 1) last = j
print last
