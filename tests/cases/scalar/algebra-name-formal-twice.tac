// Each use of `v` calls `tick`, so `v - v` is not 0.
// run: => -1
// shows: tac-parse | tac-opt --pass algebra | tac-print | grep 'x =' => x = v - v
global g
proc tick() {
    g = g + 1
    return g
}
proc f(name v) {
    x = v - v
    print x
}
call f(tick())
