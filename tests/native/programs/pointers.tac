// The input may point to any name, and into an array that the listing does not have.
// compare: --set p=&i --set q=&a[2] --set i=4
// compare: --set p=&q --set q=&x
// compare: --set p=&m[1] --set q=&m --set m[1]=9 --set p[1]=8
// compare: --set p=3
x = a[i] + *p
t1 = p + 1
y = *t1
*q = i + 1
z = i + a[2]
