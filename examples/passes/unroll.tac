for (i = 0; i < n; i++)
    s = s + i;
