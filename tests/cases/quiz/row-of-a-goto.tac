// topic: next-use
// The row of a goto asks for nothing, so it may be left out.
// shows: cat > e.tac; mkdir a; tac-quiz key e.tac --to csv | grep -v goto > a/1; tac-quiz key e.tac --to csv | grep -v print > a/2; tac-quiz mark e.tac a --to csv | cut -d, -f3 => result | right | wrong
read a
goto L
L: print a
