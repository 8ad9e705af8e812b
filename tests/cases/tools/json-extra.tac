// shows: tac-parse | jq '.extra = 1 | .procs[0].extra = [2] | .procs[0].code[0].extra = {by: "me"}' | tac-opt | tac-peep | tac-dom | tac-flow | jq -c '[.extra, .procs[0].extra, .procs[0].code[0].op, .procs[0].code[0].extra]' => [1,[2],"shl",{"by":"me"}]
// shows: tac-parse | jq '.extra = 1 | .procs[0].extra = 2 | .procs[0].code[0].extra = 3' | tac-gen | jq -c '[.extra, .procs[0].extra, any(.procs[0].code[]; .extra == 3)]' => [1,2,true]
x = a * 8
