// A callee reads the first counter, and a `break` shows the second, so every copy steps them.
// run: 2 => 0 | 1 | 2 | 3 | 2
// shows: tac-parse | tac-opt --pass unroll --unroll-factor 4 | tac-run -- 2 => 0 | 1 | 2 | 3 | 2
int i
proc show() {
    print i
}
read n
for (i = 0; i < 4; i++)
    call show()
for (j = 0; j < 8; j++)
    if (j == n) break
print j
