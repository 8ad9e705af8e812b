// run: 3 => 27
// gain: tac-opt --pass licm ; 3 ; call <= 1
proc square(x) {
    t1 = x * x
    return t1
}
read n
L1: t1 = square(n)
s = s + t1
i = i + 1
if i < n goto L1
print s
