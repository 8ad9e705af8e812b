// topic: live
// On the text sheet, a tab parts two cells, and so does one space beside a set.
// shows: cat > e.tac; mkdir a; tac-quiz sheet e.tac | sed 's/^B1$/B1 {x} {x, y} {x} {}/' > a/1; tac-quiz sheet e.tac | sed 's/^B1$/B1@x@x y@x@-/' | tr @ '\t' > a/2; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100 | 100
x = x + 1
y = x
print y
