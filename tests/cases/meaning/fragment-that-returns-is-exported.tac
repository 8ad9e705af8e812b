// Only output counts in the Nanjing IR, so the live names are printed, once, before the return.
// shows: tac-parse --live-out x | tac-print --to nju | tail -3 => x := a + b | WRITE x | RETURN #0
x = a + b
return 0
