// Strings are code points, and words and lines may take turns in the input.
// compare: --set name=Zoë < 2 \r\nnaïve 😀\r\n1 rest of it\nlast
// compare: --set name="a\tb" -- 0 same < 7\n\nsame
// compare: < 99\nshort\n
// compare: < 0\nx\n-1\ny\nz
// compare: < 0
string name, s, t, u
read i
readline s
n = length s
c = charat s, i
print name, s, n, c
read k
readline t
readline u
order = strcmp s, u
print t, s == u, s != t, order
words[k] = s
words[1] = "é"
put words[k], words[1], words[2], k
putchar c
putchar k
putchar 10
