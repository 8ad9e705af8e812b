// The argument b shows that c has 32 bits, but the row `param 10` would give it 64.
// run: => -2147483648 | -2147483639
// shows: tac-parse | tac-print --to quads | tac-parse | tac-run => -2147483648 | -2147483639
// shows: tac-parse | tac-print --to triples | tac-parse | tac-run => -2147483648 | -2147483639
int32 b
proc f(int32 c) { print c + 2147483647 }
proc g() { call f(b) }
b = 1
call g()
call f(10)
