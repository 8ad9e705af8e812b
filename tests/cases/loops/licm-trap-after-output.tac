// The division is sure to run, but the print before it must not be lost.
// shows: tac-parse | tac-opt --pass licm | tac-print | grep -m1 -e print -e / => print i
read d
L1: print i
q = 10 / d
i = i + q
if i < 20 goto L1
