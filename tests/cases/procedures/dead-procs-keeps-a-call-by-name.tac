// `twice` is called only from an argument by name; `even` and `odd` only by one another.
// run: 4 => 8
// shows: tac-parse | tac-opt --pass dead-procs | jq -c '[.procs[].name] | sort' => ["main","show","twice"]
proc twice(x) { return x + x }
proc show(name v) { print v }
proc even(n) { return odd(n - 1) }
proc odd(n) { return even(n - 1) }
read n
call show(twice(n))
