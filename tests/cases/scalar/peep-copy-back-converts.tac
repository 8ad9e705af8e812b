// run: 2.5 => 2.0
float y
int x
read y
x = y
y = x
print y
