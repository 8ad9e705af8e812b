// gain: tac-opt --pass unroll ; 9 ; branch <= 3
// run: 9 => 0 | 1 | 2 | 3
// run: 1 => 0 | 1
read stop
for (i = 0; i < 3; i++) {
    if (i == stop) break
    print i
}
print i
