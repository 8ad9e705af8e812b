// The call reaches main's g from inside f, and not f's own k.
// shows: tac-parse | tac-opt -O3 | tac-print | grep print => print g, 2
proc f() {
    k = 2
    call update()
    return k
}
g = 1
t1 = f()
print g, t1
