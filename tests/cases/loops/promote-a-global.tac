// run: 4 => 6
// shows: tac-parse | tac-opt --pass promote | tac-print | grep 'g = \|= g' => t1 = g | g = t1
int g
proc sum(n) {
    i = 0
L1: g = g + i
    i = i + 1
    if i < n goto L1
}
read n
call sum(n)
print g
