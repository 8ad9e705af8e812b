// shows: tac-parse | tac-blocks | jq '.procs[0].blocks | length' => 4
// shows: tac-parse | tac-run --set n=3 => S1 | S1 | S2
for(i = 1; i ＜ n; i++)
      S1;
S2; 
