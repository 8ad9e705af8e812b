// A print waits for one call, and the other is lent a local.
// run: 2 => 1 | 2 | 2
// shows: tac-parse | tac-opt --pass tail-call | tac-print | grep -c goto => 2
proc count(n) {
    if n == 0 goto L1
    call count(n - 1)
    print n
L1:
}
proc deep(ref outer, n) {
    mine = outer + 1
    if n == 0 goto L2
    return deep(mine, n - 1)
L2: return outer
}
read n
call count(n)
z = 0
print deep(z, n)
