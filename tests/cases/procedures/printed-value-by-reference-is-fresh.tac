// An expression that is passed by reference gets a new location at each call, in a printed listing as well.
// run: => 0 | 0 | 0
// shows: tac-parse | tac-print | grep -c 'f({t[0-9]*})' => 1
// shows: tac-parse | tac-print | tac-parse | tac-print | tac-parse | tac-run => 0 | 0 | 0
// shows: tac-parse | tac-print --to quads | tac-parse | tac-run => 0 | 0 | 0
// shows: tac-parse | tac-print --to triples | tac-parse | tac-run => 0 | 0 | 0
// shows: tac-parse | tac-print --to machine | tac-parse | tac-run => 0 | 0 | 0
proc f(ref a) {
    p = &a
    t = p[1]
    p[1] = 7
    return t
}
for (i = 0; i < 3; i++) print f(i + 1)
