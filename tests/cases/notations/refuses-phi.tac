// fails: tac-parse => line 5: a phi function belongs to SSA form
x1 = 1
if x1 goto L
x2 = 2
L: x3 = phi(x1, x2)
print x3
