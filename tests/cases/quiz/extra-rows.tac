// topic: loops
// A short rule, dashes in a spare row and prose are no rows. An edge too many is one.
// shows: cat > e.tac; mkdir a; printf '|Back edge|Natural loop|\n|:-:|:-:|\n|B2->B2|B2|\n|-|-|\n' > a/1; printf 'Back edge,Natural loop\nB2->B2,B2\n\nThat is all, I think.\n' > a/2; printf 'Back edge,Natural loop\nB2->B2,B2\nB2->B1,B1 B2\n' > a/3; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100 | 100 | 66
read n
L: n = n - 1
if n > 0 goto L
print n
