// `0 - p` is not written `-p`: a rule puts a typed pointer nowhere but first in a sum.
// shows: tac-parse | tac-opt --pass algebra | tac-print | grep 'x =' => x = 0 - p
float *p
x = 0 - p
