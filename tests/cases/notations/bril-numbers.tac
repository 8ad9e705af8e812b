// A tie is rounded away from zero, as JavaScript's toFixed and toExponential do, and `1.0` is an integer too.
// shows: grep -v '^//' | tac-parse | tac-run => 0.00000381469726563 -0.00000381469726563 0.00001144409179688 1.00000000000039063e+10 1 1000
// shows: grep -v '^//' | tac-parse | tac-print --to bril-json | sed 's/"value":1}/"value":1.0}/' | tac-parse | tac-run | cut -d' ' -f5 => 1
// fails: grep -v '^//' | sed 's/const 1.0;/const 1.5;/' | tac-parse => does not fit the type int
@main {
  a: float = const 0.000003814697265625;
  b: float = const -0.000003814697265625;
  c: float = const 0.000011444091796875;
  d: float = const 10000000000.00390625;
  i: int = const 1.0;
  k: int = const 1e3;
  print a b c d i k;
}
