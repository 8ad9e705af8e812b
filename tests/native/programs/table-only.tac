// No statement stores an address, and yet a load gives one.
// compare:
table T = one
proc one() { return 1 }
t = addressof T
m = *t
print (*m)()
