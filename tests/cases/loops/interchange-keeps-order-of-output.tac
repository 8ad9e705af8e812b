// run: => 0 | 1 | 0 | 1
for (k = 0; k < 2; k++)
    for (j = 0; j < 2; j++)
        print a[j, k] + j
