// shows: tac-parse | tac-opt | tac-print => x = 1 | ... | y = x | ... | z = x
// shows: tac-parse --isolated-calls | tac-opt | tac-print | grep '^[yz]' => y = 1 | z = 1
// shows: tac-parse | tac-print --to quads | tac-parse | tac-print --to tac | grep -c '^\.\.\.$' => 2
// shows: tac-parse | tac-print --to triples | tac-parse | tac-print --to tac | grep -c '^\.\.\.$' => 2
// shows: tac-parse | tac-gen | tac-print | tac-parse | tac-print | grep -c '^\.\.\.$' => 2
...
x = 1
⋮
y = x
.
.
.
z = x
...
