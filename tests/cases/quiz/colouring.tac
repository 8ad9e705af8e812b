// topic: colouring
// Any colouring with the fewest colours is right, whatever the colours are called.
// shows: cat > e.tac; mkdir a; t() { printf 'Name,Conflicts with,Colour\na,b,%s\nb,a c,%s\nc,b,%s\n' $2 $3 $4 > a/$1.csv; }; t 1 red blue red; t 2 R2 R1 R2; t 3 1 1 2; t 4 1 2 3; t 5 R C R; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100 | 100 | 83 | 83 | 100
read a
read b
c = a + 1
print b, c
