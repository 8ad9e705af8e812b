// `x` is an integer until the listing says otherwise, and 0.2 is not exactly a fifth.
// shows: tac-parse | tac-opt --pass strength --explain 2>&1 >/dev/null | grep 'found nothing' => strength: found nothing to change, but would with the declaration `float x` and `--fast-math`
// shows: tac-parse | tac-peep --pass strength --fast-math --explain 2>&1 >/dev/null | grep 'found nothing' => strength: found nothing to change, but would with the declaration `float x`
// shows: (echo float x; cat) | tac-parse | tac-peep --pass strength --fast-math | tac-print => float x | y = x * 0.2
y = x / 5
