// The fragment assigns only registers, so its result is in `R3`, and has to stay there.
// shows: tac-parse | tac-gen --registers 3 | tac-run --set a=3 --state => R3 = 8 | a = 3
// fails: tac-parse | tac-gen --registers 2 => one of them holds a result at the exit
LD R1, a
LD R2, 5
ADD R3, R1, R2
