// A compound argument by `ref` has a new location at each call, and so has a local that is handed on by `ref`.
// shows: tac-parse | tac-opt --pass inline | tac-run => 1 | 1 | 1 | 1
// shows: tac-parse | tac-opt -O3 | tac-run => 1 | 1 | 1 | 1
proc count(ref a) {
    p = &a
    p[1] = p[1] + 1
    print p[1]
}
proc lend() {
    int b
    call count(b)
}
for (i = 0; i < 2; i++) {
    call count(i + 1)
    call lend()
}
