// fails: tac-parse => line 4: expected the end of the statement
t1 = add 2, 3
t2 = mul t1, t1
cjump t2 > 9 Lyes Lno
Lyes:
print t2
Lno:
