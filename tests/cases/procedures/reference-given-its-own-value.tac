// Each formal stands for a variable of another type, so even its own value changes that.
// run: 2.5 => 2.0 2.0 2.0 2.0 2.0 2.0 2.0 9007199254740992
int a[1]
proc copied(ref int b) { b = b }
proc passed_round(ref int b) { x = b; b = x }
proc added_to(ref int b) { b = b + 0 }
proc multiplied(ref int b) { x = b + 0; y = x * 1; b = y }
proc stored(ref int b) { a[0] = b; b = a[0] }
proc pointed_at(ref int b) { p = &b; x = *p; *p = x; y = b; *p = y }
proc tested(ref int b) { x = b; if x != 2 goto L; b = 2; L: return }
proc rounded(ref float b) { x = b; b = x; b = b }
float c1, c2, c3, c4, c5, c6, c7
int wide
read c1
c2 = c1; c3 = c1; c4 = c1; c5 = c1; c6 = c1; c7 = c1
wide = 9007199254740993
call copied(c1); call passed_round(c2); call added_to(c3); call multiplied(c4)
call stored(c5); call pointed_at(c6); call tested(c7); call rounded(wide)
print c1, c2, c3, c4, c5, c6, c7, wide
