// A callee that is handed a cell or a variable, and not its value, is called where it was.
// run: => 6 | 12
// shows: tac-parse | tac-opt --pass licm --explain 2>&1 >/dev/null | grep -c 'never changes in the loop at' => 0
int a[2]
proc twice(ref r) {
    t1 = r + r
    return t1
}
L1: t2 = twice(a[0])
s = s + t2
i = i + 1
a[0] = i
if i < 3 goto L1
print s
L2: t3 = twice(i)
a[1] = 0
j = j + t3
if j < 12 goto L2
print j
proc echo_twice(v) {
L3: t4 = twice(v)
    print t4
    read c
    if c goto L3
}
