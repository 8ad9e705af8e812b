// One term of each sum goes to the other side, in front of the loop. An order would change where the sum wraps.
// run: 3 5 => 2 | 8 | -2
// run: 9223372036854775807 -9223372036854775807 => 2 | 0 | -2
// gain: tac-opt --pass licm ; 3 5 ; sub <= 2
// shows: tac-parse | tac-opt --pass licm --explain 2>&1 >/dev/null | grep -c regrouped => 3
read a
read n
i = -9
L1: t1 = a + i
if t1 != n goto L2
up = i
L2: t2 = i - a
t3 = n == t2
ifFalse t3 goto L3
down = i
L3: t4 = a - i
if t4 != n goto L4
back = i
L4: t5 = i + a
if t5 < n goto L5
count = count + 1
L5: i = i + 1
if i < 10 goto L1
print up
print down
print back
