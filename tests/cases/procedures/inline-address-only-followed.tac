// An address that is only followed reaches no other cell, so the call goes even in a loop.
// run: => 1 | 2 | 3
// gain: tac-opt --pass inline ; ; call <= 0
proc next(a) {
    p = &a
    *p = *p + 1
    return a
}
for (i = 0; i < 3; i++) print next(i)
