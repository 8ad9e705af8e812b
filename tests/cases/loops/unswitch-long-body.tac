// shows: tac-parse | tac-opt --pass unswitch | tac-print | grep -c 'read a' => 2
// shows: tac-parse | tac-opt -O2 | tac-print | grep -c 'read a' => 1
read c
L1: read a
print a; print a; print a; print a; print a; print a; print a; print a
if c goto L2
print c
L2: print a; print a; print a; print a; print a; print a; print a; print a
if a goto L1
