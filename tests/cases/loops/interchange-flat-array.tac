// The bounds show that `64 * j + k` names each cell once.
// gain: tac-opt --pass interchange ; ; cycles <= 100000
// run: => 126
for (k = 0; k < 64; k++)
    for (j = 0; j < 64; j++)
        a[64 * j + k] = j + k
print a[4095]
