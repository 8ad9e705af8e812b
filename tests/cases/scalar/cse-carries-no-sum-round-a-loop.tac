// `4 * k` was `4 * j` in the last iteration. Carrying it over would save a product, and hide that `j` counts.
// run: 3 => 12 8 | 8 4 | 4 0
// shows: tac-parse | tac-opt --pass cse --explain 2>&1 >/dev/null | grep -c 'every path here has' | cat => 0
read i
t1 = 4 * i
j = i - 1
L1: k = j + 1
t2 = 4 * k
t3 = 4 * j
print t2, t3
j = j - 1
if j >= 0 goto L1
