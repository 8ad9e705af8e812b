// Constants need no statement in front of the loop, and a reciprocal is better than a quotient that stays.
// shows: tac-parse | tac-opt --pass licm --fast-math --explain 2>&1 >/dev/null | grep -c regrouped => 0
// shows: tac-parse | tac-opt --pass licm --fast-math | tac-print | grep -c '1.0 /' => 1
float b, v
read b
L1: t1 = i + 1
t2 = t1 + 2
t3 = v / 4.0
t4 = t3 / b
print t2, t4
read v
i = i + 1
if i < 2 goto L1
