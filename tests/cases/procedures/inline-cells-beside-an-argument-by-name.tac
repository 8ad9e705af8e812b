// A compound argument by name has a new location at each use, here in the callee's own loop.
// shows: tac-parse | tac-run => 1 | 1
// shows: tac-parse | tac-opt --pass inline | tac-run => 1 | 1
proc count(name a) {
    for (k = 0; k < 2; k++) {
        p = &a
        p[1] = p[1] + 1
        print p[1]
    }
}
call count(x + 1)
