// Cancelling `a` would leave `x = v`, which calls `tick` a second time.
// run: 5 => 1
// shows: tac-parse | tac-opt --pass algebra | tac-print | grep 'x =' => x = t1 - a
// shows: tac-parse | tac-peep --pass algebra | tac-print | grep 'x =' => x = t1 - a
global g
proc tick() {
    g = g + 1
    return g
}
proc f(a, name v) {
    t1 = a + v
    x = t1 - a
    print x
}
read n
call f(n, tick())
