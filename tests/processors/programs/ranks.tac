// An array that has several subscripts only through a pointer gets rows, whatever it declares.
// input: 1
proc corners(m, i) {
    m[0][i] = 5
    m[i][0] = 7
    print m[0][1], m[1][0]
}
int a[100]
read k
call corners(a, k)
