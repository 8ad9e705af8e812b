// One array holds the rows of floats, and another those of integers. A procedure fills the first.
// run: 0 => 0.75 3
int weights[4], counts[4]
proc add_row(i) { p = alloc 2; p[0] = 1.5; weights[i] = p }
read k
call add_row(k)
q = alloc 2; q[0] = 7; counts[k] = q
r = weights[k]; s = counts[k]
x = r[0]; n = s[0]
print x / 2, n / 2
