// gain: tac-opt --pass iv-strength ; 50 3 2 ; mul <= 2
// run: 50 3 2 => -1775
read n
read w
read d
s = 0
for (i = 0; i < n; i = i + d) s = s + (1 - i * w)
print s
