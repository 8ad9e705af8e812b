// With a constant count the test can move without --no-overflow, and the counter's last value is known.
// gain: tac-opt --pass iv-strength,copy-prop,dce,iv-elim ; ; steps <= 410
// run: => 100 1
for (i = 0; i < 100; i++) a[4 * i] = 1
print i, a[396]
