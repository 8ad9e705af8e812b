// A call spoils the global that it writes, and no other.
// run: => 9 2
// shows: tac-parse | tac-opt --pass const-prop | tac-print | grep print => print g, 2
int g, h
proc f() {
    g = 9
}
g = 1
h = 2
call f()
print g, h
