proc inc(ref x) {
    x = x + 1
}
call inc(a)
