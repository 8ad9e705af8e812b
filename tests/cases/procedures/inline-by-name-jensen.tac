// Jensen's device: the term is evaluated again for each value of the index.
// run: 4 => 30 5
// gain: tac-opt --pass inline ; 4 ; call <= 0
proc sum(name k, last, name term) {
    k = 1
L1: if k > last goto L2
    s = s + term
    k = k + 1
    goto L1
L2: return s
}
read n
i = 0
x = sum(i, n, i * i)
print x, i
