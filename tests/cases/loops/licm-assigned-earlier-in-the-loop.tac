// In front of the loop, the product would be overwritten by the other assignment.
// run: 3 => 9 | 9
read n
L1: x = 1
x = n * n
print x
i = i + 1
if i < 2 goto L1
