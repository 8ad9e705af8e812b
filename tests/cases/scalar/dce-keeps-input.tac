// An unused read still takes its value.
// run: 1 2 => 2
read a
read b
print b
