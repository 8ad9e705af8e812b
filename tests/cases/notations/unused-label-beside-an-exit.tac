// A script may leave an unused label whose name is close to that of an exit. The listing still reads back.
// shows: tac-parse | sed s/elsewhere/leaves/ | tac-print | tac-parse | tac-print | head -1 => if x < 2 goto leaves
// shows: tac-parse | sed s/elsewhere/leaves/ | tac-print | tac-parse | tac-print | grep : => leave_2:
// shows: tac-parse | tac-print | grep : => leave:
if x < 2 goto elsewhere
y = 1
leave: y = 2
