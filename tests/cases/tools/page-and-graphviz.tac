// Every id of a page is its own, with clusters and several pictures. A `dot` that hangs is stopped, once.
// shows: tac-parse | tac-opt --steps | tac-dom | tac-print --to html | grep -o ' id="[^"]*"' | sort | uniq -c | awk '{ print $1 }' | sort -u => 1
// shows: tac-parse | tac-opt --steps | tac-print --to html | grep -c '<svg' | awk '{ print ($1 > 1) }' => 1
// shows: d=$(mktemp -d); printf '#!/bin/sh\nexec sleep 600\n' > $d/dot; chmod +x $d/dot; tac-parse | tac-opt --steps | PATH=$d:$PATH tac-print --to html 2>&1 | grep -c 'gave no answer in 15 seconds'; rm -r $d => 2
proc f(n) {
    if n < 2 goto L
    return f(n - 1) + f(n - 2)
L:  return n + 0
}
read n
for (i = 0; i < n; i++) print f(i)
