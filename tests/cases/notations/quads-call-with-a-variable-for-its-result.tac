// Neither callee is defined, and other rows show which names are variables.
// shows: tac-parse | tac-print --to tac => x = next() | param x | y = call T1, 1 | print y
(call, x, next, 0)
(param, x, _, _)
(call, T1, 1, y)
(print, y, _, _)
