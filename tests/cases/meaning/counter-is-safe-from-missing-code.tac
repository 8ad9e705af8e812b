// shows: tac-parse | jq -c '[.globals[].name]' => ["s"]
// shows: tac-parse | tac-print | tac-parse | jq -c '[.globals[].name]' => ["s"]
for (i = 0; i < 3; i++) {
    r1 = i + s
    call work(r1)
}
