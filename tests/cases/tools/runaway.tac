// shows: tac-parse | tac-run -- 100000 => 100000
// fails: tac-parse | tac-run -- -1 => --max-depth
// fails: tac-parse | tac-run --max-steps 50 -- 100 => --max-steps
// fails: echo 'L: i = i + 1000; a[i] = i; goto L' | tac-parse | tac-run --max-memory 8 => --max-memory
proc depth(n) {
    if n == 0 goto L1
    t1 = depth(n - 1)
    return t1 + 1
L1: return 0
}
read n
print depth(n)
