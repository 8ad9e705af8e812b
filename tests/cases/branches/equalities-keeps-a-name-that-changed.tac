// `y` was equal to `x`, but has been read again.
// shows: tac-parse | tac-opt --pass equalities --explain 2>&1 >/dev/null | grep -c 'on every way' | cat => 0
// run: 4 4 1 => 3
read x
read y
if x != y goto L1
read y
b = x - y
print b
L1:
