// shows: tac-parse | tac-peep | tac-run --set i=2 --set 'a[2]=7' --state | grep '^x' => x = 8
LOAD R2, i
LOAD R2, a[R2]
ADD R2, 1
STORE x, R2
