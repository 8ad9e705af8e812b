// To save time, a level does not look for a test in a loop of 80 blocks, which it could not copy anyway.
// shows: (echo 'read c; L1: read a; if (c) print c'; for k in $(seq 4); do echo "if (a % 97 == $k) read a"; done; echo 'print a; print a; print a; print a; if a goto L1') | tac-parse | tac-opt -O2 --explain 2>&1 >/dev/null | grep -m1 -c 'a second loop' => 1
// shows: (echo 'read c; L1: read a; if (c) print c'; for k in $(seq 40); do echo "if (a % 97 == $k) read a"; done; echo 'if a goto L1') | tac-parse | tac-opt -O2 --explain 2>&1 >/dev/null | grep -c 'a second loop' => 0
