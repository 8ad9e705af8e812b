// Only constants are printed, but which one is the program's answer.
// shows: tac-parse | jq -c .live_out => []
// run: 3 => odd
proc say() { print "odd" }
read n
r = n % 2
if r == 0 goto L
call say()
L:
