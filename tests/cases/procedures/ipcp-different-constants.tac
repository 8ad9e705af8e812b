// Two calls disagree, and a formal that is assigned hands on something else.
// run: => 2 | 3 | 6
// shows: tac-parse | tac-opt --pass ipcp | jq -c '[.procs[].params | length] | add' => 2
proc show(x) {
    print x
}
proc other(y) {
    print y
}
proc next(k) {
    k = k + 1
    call other(k)
}
call show(2)
call show(3)
call next(5)
