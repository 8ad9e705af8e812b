// shows: tac-parse | tac-opt --pass unswitch | tac-print | grep -c print => 1
// shows: tac-parse | tac-opt --pass unswitch | tac-print | grep -c 'i + 1' => 1
L1: if 1 < 2 goto L2
print i
L2: i = i + 1
if i < n goto L1
