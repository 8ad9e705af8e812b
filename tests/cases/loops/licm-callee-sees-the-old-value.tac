// run: 3 => 0 | 9
int g
proc show() { print g }
read n
L1: call show()
g = n * n
i = i + 1
if i < 2 goto L1
