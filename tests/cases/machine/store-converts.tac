// `x` holds integers, so the load does not bring back what was stored.
// shows: tac-parse | tac-peep | tac-run --set y=2.5 --state | grep '^z' => z = 2.0
int x
float y, z
LOAD R1, y
STORE x, R1
LOAD R1, x
STORE z, R1
