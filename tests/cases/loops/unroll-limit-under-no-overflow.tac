// The program never computes the limit of the copies, so the flag does not promise that it fits.
// shows: tac-parse --no-overflow | tac-opt -O3 | tac-run -- -9223372036854775803 => 2
read z
j = z - 4
L1: if j >= z goto L2
    j = j + 3
    goto L1
L2: print j - z
