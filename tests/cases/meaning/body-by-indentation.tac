// run: => 6 3
for (i = 1; i <= 3; i++)
    s = s + i;
    n = n + 1;
print s, n
