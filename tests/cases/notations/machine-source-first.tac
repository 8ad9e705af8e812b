// shows: tac-parse 2>/dev/null | tac-run --set a=7 --set b=2 --state | grep '^d' => d = 5
// shows: tac-parse 2>&1 >/dev/null | grep -c 'source first' => 1
MOV a, R0
SUB b, R0
MOV R0, d
