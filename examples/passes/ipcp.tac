proc scale(x, k, unused) {
    return x * k
}
y = scale(a, 3, b)
z = scale(y, 3, c)
