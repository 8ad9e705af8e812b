// The sum goes straight into r6, if nothing needs r1 afterwards.
// shows: tac-parse | tac-opt --pass coalesce --live-out r4,r6 | tac-print => r6 = r2 + r3 | r4 = r6 + r5
r1 = r2 + r3
r4 = r1 + r5
r6 = r1
