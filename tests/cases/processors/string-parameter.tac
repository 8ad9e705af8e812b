// A parameter of main that is a string is printed as one, although no statement assigns it.
// shows: tac-parse | tac-asm | grep -c '^rt.put_string_or_integer:' => 1
// shows: tac-parse --int 32 | tac-asm --target mips | grep -c '^rt.put_string_or_integer:' => 1
// shows: echo 'proc main(int n) { print n }' | tac-parse | tac-asm | sed -n '/^rt.put_string_or_integer:/p' | wc -l => 0
proc main(string s) { print s }
