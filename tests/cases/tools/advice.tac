// Only what really lets a pass do something is named, and a level, which nobody asked for by name, gets no advice.
// shows: tac-parse | tac-opt --pass cse --explain 2>&1 >/dev/null | grep 'found nothing' => cse: found nothing to change, but would with `--isolated-calls`
// shows: tac-parse | tac-opt --pass cse --local --explain 2>&1 >/dev/null | grep 'found nothing' => cse: found nothing to change, but would with `--isolated-calls` and no `--local`
// shows: tac-parse | tac-peep --pass algebra --explain 2>&1 >/dev/null | grep 'found nothing' => algebra: found nothing to change, but would with `tac-opt --pass const-prop` first
// shows: tac-parse | tac-opt --pass fuse --explain 2>&1 >/dev/null | grep 'found nothing' => fuse: found nothing to change
// shows: tac-parse | tac-opt --explain 2>&1 >/dev/null | grep -c 'found nothing' => 0
// shows: tac-parse | tac-peep --explain 2>&1 >/dev/null | grep -c 'found nothing' => 0
// shows: tac-parse | tac-opt --pass cse --explain 2>/dev/null | grep -c '"isolated_calls":true' => 0
k = 0
w = v + k
x = a * b
call log()
if c goto L1
y = a * b
L1:
