// Both ways lead to one place, but the test has an effect.
// run: => 1
int g
proc tick() {
    g = g + 1
    return g
}
proc f(name v) {
    if v > 0 goto L1
L1: return
}
call f(tick())
print g
