// run: => 1
proc raise() { flag = 1 }
flag = 0
call raise()
print flag
