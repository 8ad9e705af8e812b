// Names that do not fit in the budget for phis cost no quadratic memory, and keep their values.
// shows: awk 'BEGIN { for (k = 0; k < 10000; k++) print "x" k " = a + " k "; if x" k " < b goto L" k "; return; L" k ":" }' | tac-parse | (ulimit -v 2000000; tac-opt -O2) | tac-run --state --set b=9000 | grep -E '^x900[01] = [1-9]' => x9000 = 9000
// shows: awk 'BEGIN { for (k = 0; k < 600; k++) print "if c == " k " goto L" k; for (k = 0; k < 600; k++) print "L" k ": x" k " = 1"; for (k = 0; k < 600; k++) print "s = s + x" k; print "print s" }' | tac-parse | tac-opt -O3 | tac-run --set c=590 => 10
x = 1
