// shows: tac-parse | jq -c .live_out => ["a","b","debug","x"]
debug = 0
x = a + b
if debug == 1 goto L1
goto L2
L1: print x
L2:
