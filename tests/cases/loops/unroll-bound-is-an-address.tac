// `q - 3` wraps, and comparing `q` with a number would not show it.
// run: -9223372036854775807 => 1
read n
p = &a[0]
q = p + n
p = q - 1
L1: if p == q goto L2
    c = c + 1
    p = p + 1
    goto L1
L2: print c
