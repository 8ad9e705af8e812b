// shows: tac-parse | tac-opt --pass const-prop | tac-run --set 'p=&b' => 5
r = &p
q = *r
b = 3
*q = 5
print b
