// `y` stands for `v` itself, so the type of `x` has no say.
// run: => 2.5
proc g(ref float y) { print y }
proc f(ref int x) { call g(x) }
float v
v = 2.5
call f(v)
