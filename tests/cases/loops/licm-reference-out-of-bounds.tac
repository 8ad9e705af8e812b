// The cell behind `x` is not there, and the loop never reads it.
// run: 3 => 0 | 0
proc f(ref x, n){ i=0; s=0; L: if i>=n goto E; if i<5 goto M; t=x*3; s=s+t; M: i=i+1; goto L; E: print s }
p=alloc 1; read n; call f(p[1], n); call f(p[2], n)
