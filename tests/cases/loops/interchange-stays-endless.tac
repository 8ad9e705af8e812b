// With the greatest n the outer loop never ends, even if the inner one has nothing to do.
// live-out: B
// shows: tac-parse | tac-opt --pass interchange --explain 2>&1 >/dev/null | grep -c '^interchange: .*=>' => 1
// fails: tac-parse | tac-opt --pass interchange | tac-run --max-steps 1000 --set s=9223372036854775805 --set n=9223372036854775807 => limit
j = s
L1: if j > n goto L2
k = 0
L3: if k >= m goto L4
B[k][j] = 1
k = k + 1
goto L3
L4: j = j + 1
goto L1
L2:
