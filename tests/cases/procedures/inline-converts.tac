// Arguments and results convert as they did at the call.
// run: 7 => 3 0
// gain: tac-opt --pass inline ; 7 ; call <= 0
int r
proc half(x) {
    y = x / 2.0
    if x > 0 goto L1
    return
L1: return y
}
read n
r = half(n)
a = r
r = half(0)
print a, r
