proc unused(x) {
    return x
}
print 1
