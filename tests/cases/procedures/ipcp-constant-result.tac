// The call stays for what it prints, and its result is known.
// run: 4 => 4 | 25
// gain: tac-opt --pass ipcp,const-prop,fold,const-prop,dce ; 4 ; mul <= 0
proc log5(x) {
    print x
    return 5
}
read n
a = log5(n)
b = a * a
print b
