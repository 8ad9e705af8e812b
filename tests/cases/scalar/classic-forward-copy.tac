// shows: tac-parse | tac-opt --pass copy-prop | tac-print => r1 = r2 | r4 = r2 + 1
    r1 = r2
    r4= r1+1
