// `i` is reused as a local, so `k` is one too.
// run: => 2 5 7
proc f() {
    i = 2
    k = 1
    return i
}
i = 5
k = 7
print f(), i, k
