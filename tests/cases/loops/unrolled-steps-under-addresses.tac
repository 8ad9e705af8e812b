// Each copy of the body finds its address from the one before, so the counter is stepped once for all four.
// gain: tac-opt --pass unroll,copy-prop,dce,reassociate,reassociate,dce --unroll-factor 4 ; 400 ; add <= 920
// run: 400 => 0
read n
p = alloc 400
s = 0
i = 0
L1: q = p + i
t1 = *q
s = s + t1
i = i + 1
if i < n goto L1
print s
