// What a pointer to floats loads is a float already.
// run: => 4.0
// shows: tac-parse | tac-gen | tac-print | grep -c ITOF => 0
// shows: tac-parse | tac-print | tac-parse | tac-gen | tac-print | grep -c ITOF => 0
// shows: tac-parse | tac-print | grep proc => proc sum(float *a) {
// shows: p='float *p; t1 = *p; print t1'; tac-check --timeout 0 <(tac-parse <<< "$p") <(tac-parse <<< "$p" | tac-gen) | head -1 | cut -d: -f1 => no difference found
float v[2]
proc sum(float a[]) {
    t1 = a + 1
    return a[0] + *t1
}
v[0] = 1.5
v[1] = 2.5
print sum(v)
