// No path reaches B3. It is in no loop and no frontier, nothing dominates it, and its jump is no second way into the loop.
// shows: tac-parse | tac-dom | jq -c '.procs[0] | [.blocks[].frontier], [.loops[].blocks], .back_edges, .reducible' => [[],["B2"],[],["B2"],[]] | [["B2","B4"]] | [["B4","B2"]] | true
// shows: tac-parse | tac-dom | tac-print | sed -n '/Dominates/,/^$/p' | tail -n +3 | tr -s ' ' => B1 {B1, B2, B4, B5} | B2 {B2, B4, B5} | B4 {B4, B5} | B5 {B5}
    i = 0
L1: i = i + 1
    goto L2
    i = 7
L2: if i < 9 goto L1
    print i
