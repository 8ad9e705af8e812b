// `i` is read before the argument steps it.
// run: => 2
proc f(name x) { print i + x }
i = 1
call f(i++)
