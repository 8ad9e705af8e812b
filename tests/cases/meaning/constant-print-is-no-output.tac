// shows: tac-parse | jq -c .live_out => ["i","n","s"]
for (i = 0; i < n; i++) s = s + i
print "done"
