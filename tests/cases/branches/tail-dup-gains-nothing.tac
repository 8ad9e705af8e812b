// One jump goes to the next statement, one never runs, and the code after the third has no return to end a copy.
// shows: tac-parse | tac-opt --pass tail-dup --explain 2>&1 >/dev/null | grep -c 'saves the jump' => 0
read c
goto L1
L1: if c goto L2
print 1
goto L3
goto L1
L2: print 2
L3: print 3
