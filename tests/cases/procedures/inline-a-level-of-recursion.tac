// -O3 copies a recursive procedure into itself once.
// run: 10 => 55
// gain: tac-opt -O3 ; 10 ; call <= 100
proc fib(n) {
    if n < 2 goto L1
    return fib(n - 1) + fib(n - 2)
L1: return n
}
read n
print fib(n)
