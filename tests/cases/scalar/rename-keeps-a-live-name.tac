// shows: tac-parse | tac-opt --pass rename | tac-run --set n=50 --set c=0 --state | grep '^q' => q = 5
q = n / 10
n = q
if c == 0 goto L1
q = n / 10
L1: r = n - q
