// Ten statements are worth a jump that runs once only if the pass is named.
// shows: tac-parse | tac-opt --pass tail-dup | tac-print | grep -c 'read z' => 2
// shows: tac-parse | tac-opt -O3 | tac-print | grep -c 'read z' => 1
proc f(c) {
    if c goto L1
    print 1
    goto L2
L1: print 2
L2: read z
    print z; print z; print z; print z; print z; print z; print z; print z
    return z
}
