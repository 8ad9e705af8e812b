// U+212B would be normalised to U+00C5, and U+0085 would end a line. Between quotation marks they are themselves.
// shows: printf "@main { c: char = const '\xe2\x84\xab'; n: int = char2int c; print n; }" | tac-parse | tac-print --to bril-json | tac-parse | tac-print --to bril | tac-parse | tac-run => 8491
// shows: printf "@main { c: char = const '\xc2\x85'; n: int = char2int c; print n; }" | tac-parse | tac-print --to bril-json | tac-parse | tac-print --to bril | tac-parse | tac-run => 133
// shows: printf 'x = 1\xc2\x85print x\xc2\x85' | tac-parse | tac-run => 1
// run: => 1
print 1
