// A listing would not mind `a[-1]` being loaded before the inner loop, but Tiger-IR and Decaf do.
// shows: tac-parse | tac-opt -O2 | tac-print --to tiger | tac-parse | tac-run -- 3 => 0 | 0 | 1
// shows: tac-parse | tac-opt -O3 | tac-print --to decaf | tac-parse | tac-run --input <(echo 3) => 0 | 0 | 1
// int: 32
int a[3]; read n; i = 0; s = 0
while i < n do { j = 0; while j < n do { if j < i then print a[i-1] + j; j = j + 1 }
i = i + 1 }
