// run: => 3 | 2 | 1
n = 3
repeat
  print n
  n = n - 1
until n = 0
