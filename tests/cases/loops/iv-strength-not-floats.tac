// Adding 3.0 to so large a float would round at every step.
// run: 9007199254740992 => 24
float x
int k
read n
i = n
L1: x = i * 3
    i = i + 1
    if i < n + 9 goto L1
k = x
print k - 3 * n
