// 4 * (i + 1) is 4 more than 4 * i.
// run: 3 => 12 16
// run: 2305843009213693951 => 9223372036854775804 -9223372036854775808
// gain: tac-opt --pass reassociate,dce ; 3 ; mul <= 1
read i
t1 = 4 * i
t2 = i + 1
t3 = 4 * t2
print t1, t3
