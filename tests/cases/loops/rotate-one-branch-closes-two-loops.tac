// The two-way branch is a latch of both loops, and only one rotation can rewrite it.
// run: 9 => 9 5
// shows: tac-parse | tac-opt --pass rotate --explain 2>&1 >/dev/null | grep -c 'now tested' => 1
read n
L1: if i >= n goto L5
    k = k + 1
L2: if i % 4 == 3 goto L4
    i = i + 1
    if i % 2 == 0 goto L3
    if i > 4 goto L1 else goto L2
L3: goto L2
L4: i = i + 1
    goto L1
L5: print i, k
