// run: => 4 9
proc first() { return a[0] }
proc square(n) {
    a = n * n
    return a
}
a[0] = 4
print first(), square(3)
