// fails: tac-parse => line 4: 
// fails: tac-parse => did you mean `goto`
x = 1
y = x +
gotoo L1
L1: print y
