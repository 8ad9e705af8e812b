// A local is 0 on every call, so a copy in a loop has to reset it.
// run: 3 => 3 | 2 | 1
// gain: tac-opt --pass inline ; 3 ; call <= 0
proc fresh(x) {
    s = s + x
    return s
}
read n
L1: y = fresh(n)
print y
n = n - 1
if n > 0 goto L1
