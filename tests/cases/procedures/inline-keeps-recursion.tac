// A recursive procedure stays, and so does one with an array that a loop would find used.
// run: 2 => 2 | 1 | 2
// shows: tac-parse | tac-opt --pass inline --explain 2>&1 >/dev/null | grep -c -e 'is recursive' -e 'array of its own' => 3
proc fact(n) {
    if n < 2 goto L1
    return n * fact(n - 1)
L1: return 1
}
proc tally(k) {
    int seen[2]
    seen[0] = seen[0] + k
    return seen[0]
}
read n
m = n
L2: print tally(n)
n = n - 1
if n > 0 goto L2
print fact(m)
