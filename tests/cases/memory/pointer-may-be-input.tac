// On one path `q` is still what the program was given, so it may point to `a`.
// shows: tac-parse | tac-opt | tac-run --set 'q=&a' --set h=1 => 7
a = 2
if h goto L1
q = &x
L1: *q = 7
print a
