// run: => 20
loadI 4 => r1
loadI 5 => r2
mult r1, r2 => r3
write r3
