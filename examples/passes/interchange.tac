for (k = 1; k <= 200; k++)
    for (j = 1; j <= 100; j++)
        a[j, k] = 0;
