// The comparison becomes a triple, and is no result.
// shows: tac-parse | tac-print --to triples | tac-parse | jq -c .live_out => ["a"]
if a != 4 goto L1
