// The state follows addresses into the heap, whose objects are numbered as they are shown. Each misuse traps.
// compare: --set n=12
// compare: --set n=2 --set way=1
// compare: --set n=2 --set way=2
// compare: --set n=2 --set way=3
// compare: --set n=2 --set way=4
// compare: --set n=2 --set way=5
// compare: --set n=2 --set way=6
// compare: --set n=2 --set way=7
// live-out: head, last, gone, row
last = alloc 4
fill last, 3, 2.5
L: p = alloc 3
p[0] = head
p[1] = "node"
p[2] = last + 1
head = p
n = n - 1
if n > 0 goto L
gone = alloc 1
free gone
k = 0
M: q = alloc 1
free q
k = k + 1
if k < 500 goto M
row[3] = head
put "no end of line"
if way == 1 goto old
if way == 2 goto outside
if way == 3 goto twice
if way == 4 goto middle
if way == 5 goto negative
if way == 6 goto long_fill
if way == 7 goto rows
halt
old: x = *gone
outside: head[3] = 1
twice: free gone
middle: q = head + 1
free q
negative: n = -1
q = alloc n
long_fill: fill last, 5, 0
rows: x = head[0, 1]
