// Only the number behind the address is printed.
// gain: tac-opt --pass inline ; 4 ; call <= 0
// run: 4 => 5
proc f(n) {
    p = &n
    *p = *p + 1
    print n
}
read k
call f(k)
