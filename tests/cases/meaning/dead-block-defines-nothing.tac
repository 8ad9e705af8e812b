// shows: tac-parse | tac-flow --analysis reaching | jq -c '.procs[0].blocks[2].reaching.in | length' => 1
// shows: tac-parse | tac-flow --analysis reaching | jq -c '.procs[0].blocks[0].reaching.kill' => []
x = 1
goto L
x = 2
L: print x
