// Seven iterations in threes leave from the second copy, so the counter has to catch up there too.
// run: => 10 | 8 | 6 | 4 | 2 | 0 | -2 | -4
// shows: tac-parse | tac-opt --pass unroll --unroll-factor 3 | tac-run => 10 | 8 | 6 | 4 | 2 | 0 | -2 | -4
// shows: tac-parse | tac-opt --pass unroll --unroll-factor 3 | tac-print | grep '^i = i' => i = i - 2 | i = i - 4
for (i = 10; i > -3; i -= 2)
    print i
print i
