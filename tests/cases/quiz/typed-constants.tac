// topic: constants
// The blank sheet's columns are narrower than what goes in them, and an OUT row has no block.
// shows: cat > e.tac; mkdir a; tac-quiz sheet e.tac | sed 's/ IN$/ IN  UNDEF  UNDEF  UNDEF/; s/ OUT$/ OUT  NAC  NAC  1/' > a/1; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100
read a
read b
c = 1
print a, b, c
