// The program never computes `j + 1` for the first `j`, so the flag does not promise that it fits.
// shows: tac-parse --no-overflow | tac-opt -Os | tac-run --state | grep '^k' => k = 5
j = 9223372036854775807
L1: if j <= 9223372036854775804 goto L2
    j = j - 3
    k = 5
    t1 = j + 1
    a[t1] = 1
    goto L1
L2: j = -1
