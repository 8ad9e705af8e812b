// run: 4 => 5
proc next(n) { return n + 1 }
read n
print next(n)
