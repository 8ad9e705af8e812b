// int: 32
// `last` is unset if the loop is skipped, and `s` counts on its 0. Neither may take a value that is meant for a `read`.
// run: 2 5 6 => 6 | 11
// shows: tac-parse | tac-print --to nju | tac-parse | tac-run -- 2 5 6 => 6 | 11
// shows: tac-parse | tac-print --to tiger | tac-parse | tac-run -- 2 5 6 => 6 | 11
// shows: tac-parse | tac-opt -O3 | tac-print --to decaf | tac-parse | tac-run -- 2 5 6 => 6 | 11
// shows: tac-parse | tac-print --to iloc | grep -c 'the input s\|the input last'; true => 0
// shows: sed 's/^print s/print k/' | tac-parse | tac-print --to nju | grep '^READ' => READ k | READ n | READ last
read n
L1: if n <= 0 goto L2
    read last
    s = s + last
    n = n - 1
    goto L1
L2: print last
print s
