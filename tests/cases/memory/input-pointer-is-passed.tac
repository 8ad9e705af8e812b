// shows: tac-parse | tac-opt --pass const-prop | tac-run --set 'p=&b' => 5
proc set(q) { *q = 5 }
r = &c
b = 3
call set(p)
print b
