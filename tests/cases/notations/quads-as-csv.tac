// run: => 8
op,arg1,arg2,result
=,3,,a
*,a,a,t1
-,t1,1,b
print,b,,
