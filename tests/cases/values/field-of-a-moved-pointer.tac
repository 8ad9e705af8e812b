// An undeclared field of `q` is a later cell of `p`.
// run: => 1.5
p = alloc 4; q = p + 2; q->x = 1.5; q->y = 2; z = p[2]; print z
