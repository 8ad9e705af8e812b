// A product, and a sum of a product, wait for the call.
// run: 5 => 120 31
// gain: tac-opt --pass tail-call ; 5 ; call <= 2
proc fact(n) {
    if n == 0 goto L1
    return n * fact(n - 1)
L1: return 1
}
proc moves(n) {
    if n == 0 goto L2
    return 2 * moves(n - 1) + 1
L2:
}
read n
print fact(n), moves(n)
