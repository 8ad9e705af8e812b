// The loop goes back to the load, and not to the decrement.
// shows: tac-parse | tac-peep | tac-print | grep -c -e '--R2' => 0
LOAD R2, i
SUB R2, 1
L1: LOAD R1, a[R2]
ADD R3, R1
CMP R3, 10
JL L1
STORE s, R3
