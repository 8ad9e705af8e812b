// A number from the heap has 64 bits, also where other cells hold addresses. Arithmetic on an address is not refused.
// fails: tac-parse | tac-asm --target mips => try tac-parse --int 32
// shows: tac-parse --int 32 | tac-asm --target mips | grep -c '^main:' => 1
// shows: echo 'p = alloc 2; q = p + 1; *q = 7; print p[1]' | tac-parse | tac-asm --target mips | grep -c '^main:' => 1
struct Node { int val; Node *next }
Node *p
p = new Node
p->next = new Node
p->val = 100000
print p->val * p->val
