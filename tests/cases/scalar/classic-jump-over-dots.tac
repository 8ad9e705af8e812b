// shows: tac-parse | tac-peep --pass jumps | tac-print => goto L1 | ... | L5: | goto L1
// shows: tac-parse | tac-peep | tac-print => goto L1 | ... | L5: | goto L1
       goto L5
              ⋮
L5 : goto L1
