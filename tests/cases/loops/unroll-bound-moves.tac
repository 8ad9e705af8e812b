// run: 9 => 5
read n
for (i = 0; i < n; i++) n = n - 1
print i
