// The inner loop's guard repeats the outer one's.
// shows: tac-parse | tac-opt -O2 | tac-print | grep -c '^if' => 3
// run: 2 => 0 0 | 0 1 | 1 0 | 1 1
read n
i = 0
L1: t1 = i < n
ifFalse t1 goto L4
j = 0
L2: t1 = j < n
ifFalse t1 goto L3
print i, j
j = j + 1
goto L2
L3: i = i + 1
goto L1
L4:
