// shows: tac-parse | tac-run --set b=3 --set c=2 --state | grep '^a' => a = -12
(0) minus c
(1) * b (0)
(2) minus c
(3) * b (2)
(4) + (1) (3)
(5) = a (4)
