// A temporary has the value of `x` in front of the loop, but not its address.
// run: 3 => 5 | 5
read n
L1: x = n * n
p = &x
*p = 5
print x
i = i + 1
if i < 2 goto L1
