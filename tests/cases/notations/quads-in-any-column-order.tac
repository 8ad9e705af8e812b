// run: => 8
Result, Arg 2, Arg 1, Op
a, , 3, =
t1, a, a, *
,,,
b, 1, t1, -
_, _, b, print
