// The subscripts of a pointer count as those of the array that it is handed.
// fails: tac-parse | tac-asm => `m` is given different numbers of subscripts
// fails: echo 'proc f(p) { p[1][0] = 7 }; int a[9]; a[1] = 5; q = a; call f(q); print a[1]' | tac-parse | tac-asm => `a` is given different numbers of subscripts
// shows: echo 'proc f(p) { return p[1] }; int m[3][3]; m[2][1] = 5; print f(&m[2][0])' | tac-parse | tac-asm | grep -c '^main:' => 1
proc second(p) { return p[1] }
int m[3][3]
m[0][1] = 5
print second(m)
