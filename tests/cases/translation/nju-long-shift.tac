// The count of a 32-bit shift is taken modulo 32.
// int: 32
// shows: tac-parse | tac-print --to nju | tac-parse | tac-run -- 3 => 6
read x
y = x << 33
print y
