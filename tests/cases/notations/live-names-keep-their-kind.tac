// shows: tac-parse | tac-opt | tac-print | tac-parse | tac-run --set 'B[2]=5' --set f=0.5 --state | grep '^[Bf]' => B[2] = 5 | f = 0.5
float f
c = B[f]
c = 1
