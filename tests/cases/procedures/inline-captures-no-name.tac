// The caller's own `g` and `x` are neither the global nor the callee's.
// run: 5 => 5 6 101 | 101
// gain: tac-opt --pass inline ; 5 ; call <= 0
int g
proc bump() {
    x = 1
    g = g + x
    return g
}
proc caller(g) {
    x = g + 1
    y = bump()
    print g, x, y
}
g = 100
read n
call caller(n)
print g
