// int: 32
// After `inline` only main names `count`, which must not become an input for that.
// run: => 2
// shows: tac-parse | tac-opt -O3 | tac-print --to decaf | tac-parse | tac-run => 2
// shows: tac-parse | tac-opt -O3 | tac-print --to nju | tac-parse | tac-run => 2
int count
proc inc() { count = count + 1 }
call inc()
call inc()
print count
