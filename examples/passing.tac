// What this prints depends on how `x` and `y` are passed: try tac-parse --passing value, ref and name.
proc step(x, y) {
    x = x + 1
    y = y + 10
}
i = 1
a[1] = 1
a[2] = 2
call step(i, a[i])
print i, a[1], a[2]
