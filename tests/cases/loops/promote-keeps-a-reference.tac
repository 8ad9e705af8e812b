// The loop never gets to `x`, and loading and storing it would cut `a` down to 32 bits.
// run: => 5000000000
proc f(ref int32 x){ i=0; L: if i<7 goto M; x=x+1; M: i=i+1; if i<3 goto L }
int a; a=5000000000; call f(a); print a
