// `q` comes from the input and may reach any name. That says nothing about where `a`, `b`, `f` and `g` lead.
// shows: tac-parse | jq -c '[.procs[] | (.params + .locals)[] | select(.type == "float") | .name] | sort' => ["r","u","x"]
proc scale(r) { return r }
proc half(n) { return n / 2 }
*q = 1
a = alloc 1; b = alloc 1
*a = 1.5; *b = 7
x = *a; k = *b
f = addressof scale; g = addressof half
u = (*f)(x); v = (*g)(k)
print u, v
