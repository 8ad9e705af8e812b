// The loop stores to the cell, so its load is not invariant. The cell moves into a variable instead.
// shows: tac-parse | tac-opt --pass licm | tac-print | head -2 => L: | r4 = *r5
// shows: tac-parse | tac-opt --pass licm --explain 2>&1 >/dev/null | grep 'found nothing' => licm: found nothing to change; `promote` finds something as it is
// shows: tac-parse | tac-opt --pass promote | tac-print | grep -e '\*r5' -e L => t1 = *r5 | L: | if r1 < 100 goto L | *r5 = t1
L: r4 = load(r5)
r4 = r4 + r1
store(r5, r4)
r1 = r1 + 1
if r1 < 100 goto L
