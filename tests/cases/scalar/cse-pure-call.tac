// A call that changes nothing is an expression. One that prints is not.
// run: 3 => 3 | 3 | 9 9 3 3
// gain: tac-opt --pass cse ; 3 ; call <= 3
proc square(x) {
    t1 = x * x
    return t1
}
proc show(x) {
    print x
    return x
}
read n
a = square(n)
b = square(n)
c = show(n)
d = show(n)
print a, b, c, d
