// shows: tac-parse | tac-opt --pass tail-dup | tac-print | grep -c if => 1
// run: 2 => 2
read n
L1: if i >= n goto L2
i = i + 1
goto L1
L2: print i
