// shows: tac-parse | tac-print --to tac => t1 = -c | t2 = b * t1 | t3 = t2 + t2 | a = t3
(0) uminus c
(1) * b (0)
(2) + (1) (1)
(3) = a (2)
