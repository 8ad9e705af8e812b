// run: => 0 | 1
int g
proc tick() {
    g = g + 1
    return g
}
proc ignore(unused) { print 0 }
proc f(name v) { call ignore(v) }
call f(tick())
print g
