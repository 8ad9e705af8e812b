// shows: tac-parse | jq -c .live_out => ["a","b","x"]
if b == 0 goto E
x = a / b
return 0
E: return 1
