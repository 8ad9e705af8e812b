// shows: command tac-check <(tac-parse) <(echo 'a = b' | tac-parse --no-overflow) | grep -c '^different\|AFTER assumes --no-overflow' => 2
// shows: command tac-check <(tac-parse) <(echo 'b = b' | tac-parse --live-out b) > /dev/null; echo $? => 1
// shows: command tac-check --no-overflow <(tac-parse) <(echo 'a = b' | tac-parse) > /dev/null; echo $? => 0
// shows: p=$(tac-parse); command tac-check --inputs 0 --timeout 0 <(echo "$p") <(echo "$p") > /dev/null 2>&1; echo $? => 2
// shows: command tac-check <(tac-parse | tac-opt --pass dce --live-out '') <(echo 'a = b' | tac-parse) > /dev/null 2>&1; echo $? => 2
t1 = 3 * b
a = t1 / 3
