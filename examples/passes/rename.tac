read n
q = n / 10
n = q
q = n / 10
r = n - q
print r
