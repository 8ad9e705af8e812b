// `a / k` has lost its remainder, so not even --fast-math may take `a` out of it.
// run: 7 0.5 => 7.5
// shows: tac-parse | tac-opt --pass licm --fast-math | tac-run -- 7 0.5 => 7.5
float f, s
read a
read f
for (k = 1; k <= 4; k++)
    s = s + a / k * f
s = s + 1
print s
