// The limit for `x` is what `x` was on the way in, which the loop overwrites.
// run: 9 => 5
// shows: tac-parse --no-overflow | tac-opt --pass iv-elim | tac-run -- 9 => 5
read x
i = 3
L1: x = x - 4
    a[x] = 1
    i = i + 4
    if i <= 3 goto L1
print x
