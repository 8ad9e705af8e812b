// Recursion goes deeper than the usual stack of 8 MiB would allow.
// compare: -- 150000
proc down(n) {
    int a[1]
    if n == 0 goto E
    a[0] = down(n - 1)
E:  return a[0] + 1
}
read n
print down(n)
