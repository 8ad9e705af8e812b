// `t1` is read before its triple, so it cannot do without its name.
// shows: tac-parse 2>/dev/null | tac-print --to triples | tac-parse 2>/dev/null | tac-run --set t1=4 => 4 | 6
print t1
t1 = t1 + 2
print t1
