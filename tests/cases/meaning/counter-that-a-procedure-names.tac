// shows: tac-parse | jq -c '[.globals[].name]' => ["i"]
proc show() { print i }
for (i = 0; i < 3; i++) S1
