// run: => 1 | 7.0
float x
proc f(ref int r) {
    print r / 2
    r = 7.5
}
x = 3.5
call f(x)
print x
