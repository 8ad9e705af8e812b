// shows: tac-parse | tac-dot | dot -Tsvg | grep -cF '&quot;&lt;b&gt;{a|b} &amp; \&quot;\\n&quot;' => 1
// shows: tac-parse | tac-print --to html | grep -c '<b>{' => 0
// shows: tac-parse | tac-print --to html | grep -m1 -cF '&lt;b&gt;{a|b} &amp;' => 1
// run: => <b>{a|b} & "\n
print "<b>{a|b} & \"\\n"
