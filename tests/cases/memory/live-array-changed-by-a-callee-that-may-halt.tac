// A callee that may halt shows the live array, and it also stores to it: the load after the call is not 1.
// run: 9 => 9
// live-out: a
int a[10]
proc f(n) {
    a[0] = n
    if n > 5 goto L
    halt
L:  return
}
read k
a[0] = 1
call f(k)
y = a[0]
print y
