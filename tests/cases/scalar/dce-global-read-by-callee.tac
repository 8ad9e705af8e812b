// run: => 1 | 2
// gain: tac-opt --pass dce ; ; copy <= 2
int g
proc show() {
    print g
}
g = 0
g = 1
call show()
g = 2
call show()
