// A name has one type, so it cannot be a pointer first and then a float.
// fails: tac-parse => `c` is a float, not an address
v = new V; v->y = 1.5; v->next = v;  c = v->next; c = c->y; print c
