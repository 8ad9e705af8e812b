// A product and a shift of a counter each become a variable that starts at 0 and gains 4.
// run: => 4 4 | 8 8 | 12 12
// shows: tac-parse | tac-opt --pass iv-strength,coalesce,const-prop,fold | tac-print | grep 'r[26] =' | sort => r2 = 0 | r2 = r2 + 4 | r6 = 0 | r6 = r6 + 4
r1 = 0
r4 = 0
L: r1++
r2= r1*4
r4 = r4+1
r6 = r4«2;
print r2, r6
if r4 < 3 goto L
