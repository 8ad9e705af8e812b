// shows: tac-parse | tac-print --to tac => t1 = b * c | t2 = a + t1 | x = t2
(1) MUL b c
(2) ADD a (1)
(3) ASSIGN x (2)
