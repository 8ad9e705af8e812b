for (j = 1; j <= 100; j++)
    a[j] = j;
for (j = 1; j <= 100; j++)
    b[j] = a[j];
