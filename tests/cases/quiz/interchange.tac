// topic: interchange
// try: f=1
// live-out: M
// It is enough to swap the loops, though the key also tests them at their bottom.
// shows: cat > e.tac; mkdir a; echo 'i = 0; L1: if i >= 3 goto L2; j = 0; L3: if j >= 8 goto L4; M[i][j] = f; j = j + 1; goto L3; L4: i = i + 1; goto L1; L2:' > a/1; cp e.tac a/2; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100 | 0
j = 0
L1: if j >= 8 goto L2
i = 0
L3: if i >= 3 goto L4
M[i][j] = f
i = i + 1
goto L3
L4: j = j + 1
goto L1
L2:
