// shows: tac-parse | tac-opt | tac-print | grep print => print x
void next(int &n);
proc main() {
    int x
    x = 1
    next(x)
    print x
}
