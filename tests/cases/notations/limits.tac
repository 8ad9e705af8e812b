// A long sum is not deep.
// shows: long() { printf 'x = 1'; yes ' + 1' | head -99999 | tr -d '\n'; printf '\nprint x\n'; }; long | tac-parse | tac-opt | tac-run => 100000
// fails: { printf 'x = '; yes '(' | head -5000 | tr -d '\n'; echo a; } | tac-parse => 200
// fails: head -c 4000 "$(which tac-run)" | tac-parse => is not text
x = 1
