// The division traps only once every call has printed.
// shows: tac-parse | tac-opt --pass tail-call | tac-print | grep -c 'call f' => 2
proc f(n, d) {
    print n
    if n == 0 goto L1
    call f(n - 1, d)
    x = 1 / d
L1:
}
read k
call f(k, 0)
