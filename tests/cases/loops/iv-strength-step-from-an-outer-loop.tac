// The step of `i * d` is computed from `t1`, which the outer loop's reduction must not remove.
// run: => 24
for (i = 1; i <= 3; i = i + 2) {
    t1 = i * 1
    for (k = 0; k < 2; k++) {
        b = t1
        d = d + b
        c = i * d
    }
}
print c
