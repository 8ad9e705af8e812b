// Names and text that C would take for something else.
// compare: --set exit=3 --set y1=4 --set größe=5
proc printf(EOF, NULL, tac_add) {
    stdout = EOF + NULL
    if tac_add goto default
    return stdout
default:
    return printf(stdout, 1, 0)
}
proc never(unused) { call never(1) }
x.1 = printf(exit, y1, größe)
x_1 = x.1 + 1
__LINE__ = x_1
signed = __LINE__ * 2
print "??/ ??) %d %n \\ \" */ // é\ttac_mul", x.1, x_1, signed
call system("rm", signed)
