// The least integer has no negation, so it is added.
// run: 1 => -9223372036854775808 0
// shows: tac-parse | tac-opt --pass reassociate | tac-print | grep 'y =' => y = x + -9223372036854775808
read i
x = i * -9223372036854775808
t1 = i + 1
y = t1 * -9223372036854775808
print x, y
