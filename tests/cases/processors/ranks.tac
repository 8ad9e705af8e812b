// The subscripts of a pointer count as those of the array that it is handed.
// fails: tac-parse | tac-asm => `m` is given different numbers of subscripts
// fails: echo 'proc f(p) { p[1][0] = 7 }; int a[9]; a[1] = 5; q = a; call f(q); print a[1]' | tac-parse | tac-asm => `a` is given different numbers of subscripts
// fails: echo 'int a[9], m[3][3]; read c; a[c] = 5; p = m; if c then p = a; p[1][0] = 7; print a[1]' | tac-parse | tac-asm => `a` is given different numbers of subscripts
// fails: echo 'int m[3][3]; m[0][0] = 4; p = m; print *p' | tac-parse | tac-asm => `m` is given different numbers of subscripts
// shows: echo 'int m[3][3]; m[0][0] = 4; p = &m[0][0]; print *p' | tac-parse | tac-asm | grep -c '^main:' => 1
// shows: echo 'int a[9], m[3][3]; p = a; p[1] = 5; p = m; p[1][0] = 7; print a[1], m[1][0]' | tac-parse | tac-asm | grep -c '^main:' => 1
// shows: echo 'proc f(p) { return p[1] }; int m[3][3]; m[2][1] = 5; print f(&m[2][0])' | tac-parse | tac-asm | grep -c '^main:' => 1
proc second(p) { return p[1] }
int m[3][3]
m[0][1] = 5
print second(m)
