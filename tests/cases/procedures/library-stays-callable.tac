// Without a main, anyone may call any procedure with anything.
// shows: tac-parse | tac-opt -O3 | jq -c '[.procs[] | [.name, (.params | length)]]' => [["scale",3],["triple",1]]
proc scale(x, k, unused) {
    return x * k
}
proc triple(x) {
    return scale(x, 3, 0)
}
