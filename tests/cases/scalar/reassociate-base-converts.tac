// `r` stands for a float, which cannot hold `4 * i`.
// run: 1152921504606846977 => 4611686018427387912
float x
proc f(ref int r, i) {
    r = 4 * i
    t1 = i + 1
    t2 = 4 * t1
    print t2
}
read n
call f(x, n)
