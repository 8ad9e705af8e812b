// The call cannot fail, but it does not pay to make it where the loop might not.
// shows: tac-parse | tac-opt --pass licm --explain 2>&1 >/dev/null | grep -c 'not sure to run' => 1
proc square(x) {
    t1 = x * x
    return t1
}
read n
L1: if i < 100 goto L2
t2 = square(n)
print t2
L2: i = i + 1
if i < n goto L1
