// The sum reads the base already, so there is nothing to report.
// shows: tac-parse | tac-opt --pass reassociate --explain 2>&1 >/dev/null | grep -c 'constant away' => 0
read a
t1 = a * a
x = t1 + 1
print x
