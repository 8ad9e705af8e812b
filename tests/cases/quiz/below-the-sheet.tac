// topic: dce
// live-out: none
// An answer may stand below the sheet's own listing.
// shows: cat > e.tac; mkdir a; tac-quiz sheet e.tac --to markdown | tee a/1.md > a/2.md; printf '\n```\nprint a\n```\n' >> a/1.md; tac-quiz mark e.tac a --to csv | cut -d, -f2 => mark | 100 | 0
t1 = a + 1
print a
