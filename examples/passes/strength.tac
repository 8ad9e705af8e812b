a = x ^ 2
b = x * 2
c = x * 8
d = x / 4
