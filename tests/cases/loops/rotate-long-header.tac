// shows: tac-parse | tac-opt --pass rotate --explain 2>&1 >/dev/null | grep -c 'now tested' => 1
// shows: tac-parse | tac-opt -O2 --explain 2>&1 >/dev/null | grep -c 'now tested' => 0
L1: read a; read b; read c; read d; read e
print a; print b; print c; print d
if e goto L2
print e
goto L1
L2:
