// shows: tac-parse | tac-opt --pass const-prop | tac-run --set 'p=&b' => 5
proc set(ref c) { c = 5 }
b = 3
call set(*p)
print b
