// Both statements are indented, so both are the body.
// shows: tac-parse | tac-run --state | grep -c '^b\[' => 100
for(j = 1; j < = 100; j++)
      a[j] = b[j] + c[j];
      b[j] = 5 + c[j];
