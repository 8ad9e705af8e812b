// Bril's interpreter reads a constant as a double, so the only ones above 2^53 that are written are the author's own.
// shows: grep -v '^//' | tac-parse | tac-opt -O3 | tac-print --to bril | grep -oE '[0-9]{17,}' => 4611686018427387904
// shows: grep -v '^//' | tac-parse | tac-opt -O3 | tac-peep | tac-print --to bril-json | grep -oE '[0-9]{17,}' => 4611686018427387904
// shows: grep -v '^//' | tac-parse | tac-opt -O3 | tac-print --to bril | tac-parse | tac-run -- 1 | tail -2 => 6766281017452246771 | 4611686018427387904
// shows: echo 'print 9007199254740993' | tac-parse | tac-print --to bril | grep -cE '[0-9]{16}' => 0
// shows: echo 'print -9223372036854775807' | tac-parse | tac-print --to bril | tac-parse | tac-run => -9223372036854775807
@main(n: int) {
  big: int = const 1000000007;
  own: int = const 4611686018427387904;
  square: int = mul big big;
  print square;
  i: int = const 0;
  one: int = const 1;
  end: int = const 100;
.loop:
  x: int = mul i big;
  x: int = mul x big;
  print x;
  i: int = add i one;
  more: bool = lt i end;
  br more .loop .done;
.done:
  print own;
}
