// One call reaches the methods of both classes, but each method gets only the objects of its own.
// run: => 1.25 | 3
table Circle = show_circle
table Row = show_row
proc show_circle(self) { r = self[1]; h = r / 2; print h }
proc show_row(self) { n = self[1]; h = n / 2; print h }
proc show(shape) { t1 = shape[0]; t2 = t1[0]; (*t2)(shape) }
c = alloc 2; t3 = addressof Circle; c[0] = t3; c[1] = 2.5
w = alloc 2; t4 = addressof Row; w[0] = t4; w[1] = 7
call show(c)
call show(w)
