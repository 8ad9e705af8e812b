// topic: dag
// `b` may stand at its leaf, but `a` is assigned. The label of a difference cannot be left out.
// shows: cat > e.tac; mkdir a; t() { printf 'Node,Label,Children,Names\nn1,a0,,%s\nn2,b0,,%s\nn3,%s,n1 n2,a\n' "$2" "$3" "$4" > a/$1; }; t 1 '' b -; t 2 a b -; t 3 '' '' ''; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100 | 91 | 91
a = a - b
