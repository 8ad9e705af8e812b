// `-a * -c` is `a * c`, but `R3 = R1 * R4` has three addresses.
// shows: tac-parse | tac-peep --pass algebra | tac-print | grep -c 'MUL R3, R2' => 1
LOAD R1, a
LOAD R2, b
LOAD R4, c
NEG R2, R4
NEG R3, R1
MUL R3, R2
STORE x, R3
