// `watch` may keep the address of `d`, which ends with the call. In main it would live on.
// run: => watch(&d) | watch(&d) | 3
// shows: tac-parse | tac-opt --pass inline | tac-print | grep -o 'hand(.)\|one(' => hand(d) | one( | hand(1) | hand(2)
proc hand(d) {
    t1 = &d
    call watch(t1)
}
proc one() {
    return 3
}
call hand(1)
call hand(2)
t1 = one()
print t1
