// shows: tac-parse | tac-opt --pass licm --explain 2>&1 >/dev/null | grep -c 'needs --fast-math' => 1
// shows: tac-parse | tac-opt --pass licm --fast-math | tac-print | grep / => t1 = 1.0 / d
float d, x
L1: x = x / d
if x > 1.0 goto L1
