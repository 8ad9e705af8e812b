// shows: tac-parse | jq -c .live_out => ["a","b","x"]
t1 = a + b
x = t1
t1 = 0
return t1
