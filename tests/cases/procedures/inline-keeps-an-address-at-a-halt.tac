// The run ends inside `f`, where `p` still points to its variable.
// shows: tac-parse | tac-opt --pass inline | tac-run --state | grep '^p' => p = &x
// live-out: p, x
int *p
proc f() {
    int x
    p = &x
    halt
}
x = 1
call f()
