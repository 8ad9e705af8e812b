// run: => 4
S1: a = 2
S2: b = a * a
S3: if b > 3 then goto S5
S4: b = 0
S5: print b
