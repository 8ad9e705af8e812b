b = a
c = b + 1
a = 0
d = b + 2
