// run: 50 => 5 | 5 50
int g
proc show() { print g }
proc f(n) {
    g = n / 10
    m = g
    call show()
    g = n
    print m, g
}
read k
call f(k)
