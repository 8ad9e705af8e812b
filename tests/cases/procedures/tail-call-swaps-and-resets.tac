// The formals change all at once, and a local is 0 again in each round.
// run: 3 => 1 2 1 | 2 1 1 | 1 2 1
// gain: tac-opt --pass tail-call ; 3 ; call <= 1
proc turn(a, b, n) {
    if n == 0 goto L1
    c = c + 1
    print a, b, c
    call turn(b, a, n - 1)
L1:
}
read n
call turn(1, 2, n)
