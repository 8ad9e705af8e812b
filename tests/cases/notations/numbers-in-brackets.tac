// run: => 16
[1] t1 = 2
[2] if t1 > 8 goto [5]
[3] t1 = t1 * 2
[4] goto [2]
[5] print t1
