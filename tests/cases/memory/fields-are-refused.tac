// fails: echo 'x = p->next' | tac-parse => `next` is a field
// fails: echo 'x = p -> next' | tac-parse => `next` is a field
// fails: echo 'p->next = x' | tac-parse => `next` is a field
// fails: echo 'if p->done goto L' | tac-parse => `done` is a field
// fails: echo 'print p->key' | tac-parse => `key` is a field
// fails: printf 'p = &r\np.x = 1\n' | tac-parse => `p.x` is a field of `p`
// fails: printf 'proc f(q) { return q.x }\n' | tac-parse => `q.x` is a field of `q`
// shows: printf 'a + b -> c\nif c -> L\nc->d\nL:\n' | tac-parse | tac-print => c = a + b | if c goto L | d = c | L:
// run: => 1 2 3 4
int v.next
v = 1
v.1 = 2
main.n = 3
v.next = 4
print v, v.1, main.n, v.next
