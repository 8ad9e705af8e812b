// run: => 10
10 LET I = 1
20 LET S = S + I
30 LET I = I + 1
40 IF I <= 4 THEN 20
50 PRINT S
60 END
