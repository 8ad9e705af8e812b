// shows: tac-parse | tac-opt --steps | jq '.procs[0].code[0].args[0] = 9' | tac-print | grep -c 'are stale' => 1
// shows: tac-parse | tac-opt --steps | jq '.procs[0].code[0].args[0] = 9' | tac-peep --steps | jq -c '[.steps[].pass] | map(select(. == "outside"))' => ["outside"]
// shows: tac-parse | tac-opt --steps | jq '.extra = 1' | tac-peep --steps | tac-dom --fast-math | tac-print | grep -c stale => 0
x = 2 + 3
param x
y = call f, 1
