// `R1` is read before it is set, so it is an input, and no other register can take its place.
// shows: tac-parse | tac-gen --registers 2 | tac-run --set R1=2 => 2 | 1
// shows: tac-parse | tac-gen --registers 2 --allocator local | tac-run --set R1=2 => 2 | 1
L: PRINT R1
SUB R1, 1
BGTZ R1, L
