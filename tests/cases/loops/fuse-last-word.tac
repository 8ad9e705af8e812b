// The second loop assigns `x` only in its first iteration.
// run: => 100
for (i = 0; i < 4; i++) x = i
for (j = 0; j < 4; j++)
    if (j == 0) x = 100
print x
