// run: => 6
int g
proc get() { return g }
for (i = 0; i < 4; i++) {
    x = get()
    s = s + x
    g = g + 1
}
print s
