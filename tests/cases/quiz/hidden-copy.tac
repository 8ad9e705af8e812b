// topic: copy-prop
// The first answer does the work. The second only hides the copy from the pass.
// shows: cat > e.tac; mkdir a; tac-quiz key e.tac > a/1; sed 's/^t1 = g$/t1 = g + 0/' e.tac > a/2; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100 | 0
read g
t1 = g
x = t1 * 3
print x
