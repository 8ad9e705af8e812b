// run: => next() | next() | 1 0 0
// shows: tac-parse | tac-run --effect 'next#2:return=5' --effect '...#1:g=3' => next() | next() | 3 0 5
// shows: tac-parse | tac-run --effect 'next:return=5' | tail -1 => 1 5 5
// shows: tac-parse | tac-run --show-calls --effect 'next#1:g=4' | grep sees => next#1 sees g = 1 | ...#1 sees g = 4 | next#2 sees g = 4
// shows: tac-parse | tac-run --effect 'next#2:t1=4' 2>&1 | grep -c 'did nothing\|^1 0 0' => 2
// shows: tac-parse | tac-run --isolated-calls --effect 'next#1:g=4' 2>/dev/null | tail -1 => 1 0 0
// shows: tac-parse | tac-run --exposed t1 --effect 'next#2:t1=4' | tail -1 => 1 4 0
// fails: tac-parse | tac-run --effect 'Next#1:return=1' => it has `next`
// fails: tac-parse | tac-run --effect 'next#1:G=1' => it has `g`
// fails: tac-parse | tac-run --effect 'next#1:return=0.5' => takes integers
g = 1
t1 = next()
...
t2 = next()
print g, t1, t2
