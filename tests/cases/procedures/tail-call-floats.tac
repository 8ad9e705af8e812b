// Regrouping a float product may round differently.
// run: 3 => 3.375
// shows: tac-parse | tac-opt --pass tail-call --explain 2>&1 >/dev/null | grep -c 'kept.*fast-math' => 1
// gain: tac-opt --fast-math --pass tail-call ; 3 ; call <= 1
proc power(n) {
    if n == 0 goto L1
    return 1.5 * power(n - 1)
L1: return 1.0
}
read n
print power(n)
