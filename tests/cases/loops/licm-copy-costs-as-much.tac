// The sum flows into a join, so a copy would stay in its place. Only the named pass makes that trade.
// shows: tac-parse | tac-opt --pass licm --explain 2>&1 >/dev/null | grep -c 'never changes' => 1
// shows: tac-parse | tac-opt -O2 --explain 2>&1 >/dev/null | grep -c 'p + q. never changes' => 0
read p
read q
L1: print x
read c
if c goto L2
x = p + q
L2: if c < 9 goto L1
