// run: => 2 | 3 | 4
int g
proc tick() {
    g = g + 1
    return g
}
proc f(name v) {
    for (i = 0; i < 4; i++)
        if (v > 2) print i
}
call f(tick())
print g
