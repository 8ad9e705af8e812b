// The argument doubles at each level. Every goal has to stop copying it.
// shows: awk 'BEGIN { print "proc f0(name a) { return a + a }"; for (k = 0; k < 64; k++) print "proc f" k+1 "(name a) { return f" k "(a + a) }"; print "print f64(x)" }' | tac-parse | (ulimit -v 2000000; tac-opt -O3 | tac-opt -Os | tac-opt -O2 | tac-opt --pass inline) | wc -c | awk '{ print ($1 < 5000000) }' => 1
x = 1
