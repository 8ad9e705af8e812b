// It is declared at the top level, so it is an input, and not a local that starts at 0.
// shows: tac-parse 2>&1 >/dev/null | sed -n 1p => warning: line 5: the temporary `t0` is never set, so it counts as an input
// shows: tac-parse | tac-opt | tac-run --set t0=2 => 3
int t0
proc elapsed(now) { return now - t0 }
print elapsed(5)
