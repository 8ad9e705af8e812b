// fails: tac-parse | tac-opt --pass dce | tac-run --max-steps 1000 -- 1 => 1000 steps
proc spin(n) {
L1: if n != 0 goto L1
    return 1
}
read k
x = spin(k)
print k
