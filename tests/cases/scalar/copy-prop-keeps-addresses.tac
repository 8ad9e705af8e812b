// The address of a copy is not the address of its source.
// run: 4 => 4 9
read y
x = y
p = &x
*p = 9
print y, x
