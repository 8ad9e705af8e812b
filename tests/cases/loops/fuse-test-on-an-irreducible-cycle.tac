// The cycle through `A` and `T` has two ways in, so it is no loop. Yet it runs the exit test twice an iteration.
// run: 2 => 4 3
read n
i = 0
L1: c = 0
if i == 1 goto T
A: s = s + 1
T: if i >= n goto M
c = c + 1
if c < 2 goto A
i = i + 1
goto L1
M: j = 0
L2: u = u + 1
if j >= n goto E
j = j + 1
goto L2
E: print s, u
