// A float below 1.0 is below 2.0. One that is not below 1.0 may be a NaN, so the last test stays.
// shows: tac-parse | tac-opt --pass conditions | tac-print | grep -o 'if .*[.]0' => if f < 1.0 | if f >= 1.0
float f
read f
if f < 1.0 goto L1
if f >= 1.0 goto L2
print 1
return
L1: if f < 2.0 goto L2
print 2
L2: print 3
