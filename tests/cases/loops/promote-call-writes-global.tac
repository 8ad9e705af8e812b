// run: => 1
int g
proc reset() { g = 0 }
for (i = 0; i < 4; i++) {
    call reset()
    g = g + 1
}
print g
