// `r` is bound to a float, which cannot hold 4 * i exactly.
// run: 1000000000000000001 => 4000000000000000008
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep 'x =' => x = 4 * t1
proc f(ref r, i) {
    r = 4 * i
    t1 = i + 1
    x = 4 * t1
    print x
}
float g
read n
call f(g, n)
