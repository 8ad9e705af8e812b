// fails: printf 'proc f() { return 1 }\nprint F()\n' | tac-parse => did you mean `f`
// fails: printf 'Loop: i = i + 1\nif i < n goto Lopp\n' | tac-parse => did you mean `Loop`
// fails: printf 'goto L1\nx = 1\nl1\ny = 2\n' | tac-parse => did you mean `l1`
// fails: printf 't1 = a + b\nx = T1\n' | tac-parse => did you mean `t1`
// fails: tac-parse | tac-opt --live-out x,Y => the name is `y`
// fails: tac-parse --live-out u,v => none of the names
// shows: tac-parse --live-out x,z | tac-opt | tac-print => x = a + b
// shows: echo 'x = x' | tac-parse | tac-opt | tac-print | tac-parse | jq -c .live_out => ["x"]
x = a + b
y = x * 2
