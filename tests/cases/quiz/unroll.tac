// topic: unroll
// try: a=3
// live-out: x
// Four turns in one are all that the task asks for. Two save less.
// shows: cat > e.tac; mkdir a; echo 'j = 0; L: x = x + a; x = x + a; x = x + a; x = x + a; j = j + 4; if j < 40 goto L' > a/1; echo 'j = 0; L: x = x + a; x = x + a; j = j + 2; if j < 40 goto L' > a/2; cp e.tac a/3; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100 | 66 | 0
j = 0
L: x = x + a
j = j + 1
if j < 40 goto L
