// After the mode `name`, `%x` is a formal. After a variable of that spelling, it is a remainder.
// run: 17 5 => 2
proc rest(name %x, y) {
    name = %x
    return name %y
}
read a
read b
print rest(a, b)
