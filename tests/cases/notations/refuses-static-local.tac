// fails: tac-parse => line 3: a procedure cannot have a `static` variable
int next() {
    static int c = 0;
    c = c + 1;
    return c;
}
print next(), next()
