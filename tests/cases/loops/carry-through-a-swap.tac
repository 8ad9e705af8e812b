// One pass of bubble sort. Whether it swaps or not, an iteration has the cell that the next one starts with.
// run: 4 => 2 1 3 9
// gain: tac-opt --pass carry ; 4 ; load <= 8
read n
a[0] = 9; a[1] = 2; a[2] = 1; a[3] = 3
j = 0
last = n - 1
L1: left = a[j]
k = j + 1
right = a[k]
if left <= right goto L2
a[j] = right
a[k] = left
L2: j = j + 1
if j < last goto L1
print a[0], a[1], a[2], a[3]
