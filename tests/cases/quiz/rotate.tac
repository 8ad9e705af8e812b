// topic: rotate
// try: n=20
// live-out: x
// A loop may also be entered by a jump to its test, which costs one step.
// shows: cat > e.tac; mkdir a; echo 'i = 0; goto T; L: x = x + i; i = i + 1; T: if i < n goto L' > a/1; cp e.tac a/2; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 95 | 0
i = 0
L: if i >= n goto E
x = x + i
i = i + 1
goto L
E:
