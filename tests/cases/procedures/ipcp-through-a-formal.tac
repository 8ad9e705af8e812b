// The constant passes through `outer` and round the recursion, and `spare` is only handed back to itself.
// run: 3 => 21
// shows: tac-parse | tac-opt --pass ipcp | jq -c '[.procs[].params | length] | add' => 2
proc inner(n, step, spare) {
    if n == 0 goto L1
    r = inner(n - 1, step, spare)
    return r + step
L1: return 0
}
proc outer(n, step) {
    return inner(n, step, n)
}
read n
print outer(n, 7)
