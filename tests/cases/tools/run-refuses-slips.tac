// shows: tac-parse | tac-run --set x=2.0 -- 3 => 5
// fails: tac-parse | tac-run --set x=2.5 -- 3 => `x` takes integers
// fails: tac-parse | tac-run -- 2.5 => `n` takes integers
// fails: tac-parse | tac-run --set X=2 -- 3 => it has `x`
read n
print n + x
