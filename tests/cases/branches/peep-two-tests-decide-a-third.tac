// Neither of the first two tests decides the third, but together they do.
// run: 3 => 3
// shows: tac-parse | tac-peep --pass unreachable | tac-print | grep -c 'if ' => 2
read n
if n < 3 goto L1
if n > 3 goto L1
if n != 3 goto L1
print n
L1: return
