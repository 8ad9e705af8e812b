// A product of floats has no constant term. That it is computed twice is for `cse`.
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep 'y =' => y = a * b
float a, b, x, y
x = a * b
y = a * b
