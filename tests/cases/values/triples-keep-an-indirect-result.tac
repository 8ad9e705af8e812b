// One of the two procedures returns a float, which has no room for the other's integer.
// run: 1 => 9007199254740993
// shows: tac-parse | tac-print --to triples | tac-parse | tac-run -- 1 => 9007199254740993
// shows: tac-parse | tac-print --to indirect-triples | tac-parse | tac-run -- 0 => 2
proc whole(n) { return 9007199254740992 + n }
proc part(n) { return 2.5 }
int x
read n
p = &part
if n == 0 goto L
p = &whole
L: x = (*p)(n)
print x
