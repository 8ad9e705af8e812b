// The listing follows p, so p may point to b. That still holds for tell once the unused load has gone.
// shows: tac-parse --isolated-calls | tac-opt -O3 | tac-run --show-calls --set 'p=&b' => tell(&b) | tell#1 sees b = 3
// live-out: b
int b
proc set() { b = 3 }
t1 = *p
call set()
call tell(p)
b = 4
