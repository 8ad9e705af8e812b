// No register holds an input or a result, so two can do the work of three.
// shows: tac-parse | tac-gen --registers 2 | tac-run --set a=3 --state => a = 3 | x = 8
LD R1, a
LD R2, 5
ADD R3, R1, R2
ST x, R3
