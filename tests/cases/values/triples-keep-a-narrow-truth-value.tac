// Only the sum makes `b` 32 bits wide. As a triple, the comparison has a value of its own, which is wide.
// shows: tac-parse | tac-print --to triples | tac-parse | tac-run -- 0 => -2147483648
int32 big
big = 2147483647
read a
b = a < 3
b = b + big
print b
