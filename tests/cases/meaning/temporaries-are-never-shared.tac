// run: => 1
proc f() { t1 = t1 + 5 }
t1 = 1
call f()
print t1
