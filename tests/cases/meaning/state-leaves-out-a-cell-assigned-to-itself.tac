// shows: tac-parse | tac-run --state | grep -F '[' => b[1] = 0 | c[0] = 0 | d[0] = 0
// shows: tac-parse | tac-run --state --set 'a[0]=4' | grep '^a' => a[0] = 4
a[i] = a[i]
a[i + 1] = a[i + 1]
m[i, 2] = m[i, 2]
x = a[2]
y = x
a[2] = y
b[1] = b[0]
x = c[0]
c[0] = 0
x = d[0]
x = i * i
d[0] = x
