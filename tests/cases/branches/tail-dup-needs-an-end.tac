// The code that this jump leads to has no branch or return, so a copy would need the jump again.
// shows: tac-parse | tac-opt --pass tail-dup | tac-print | grep -c print => 1
L1: i = i + 1
print i
goto L1
