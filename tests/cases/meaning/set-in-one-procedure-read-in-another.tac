// run: => 10
// shows: tac-parse 2>&1 >/dev/null | grep -c 'share `r`' => 1
// shows: tac-parse 2>/dev/null | tac-print | tac-parse 2>&1 >/dev/null | wc -l => 0
proc compute() {
    r = 5
    r = r * 2
}
proc show() { print r }
call compute()
call show()
