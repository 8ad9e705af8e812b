// Nothing reads the counter, so the copies need no stand-in for it.
// run: 6 => 64
// gain: tac-opt --pass unroll --unroll-factor 3 ; 6 ; add <= 2
read n
p = 1
for (i = 0; i < n; i++)
    p = p * 2
print p
