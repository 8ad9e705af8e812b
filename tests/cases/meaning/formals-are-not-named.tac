// run: => 5
// fails: sed 's/a - b/b - a/' | tac-parse => name its parameters
minus:
    BeginFunc 4
    t1 = a - b
    return t1
    EndFunc
main:
    BeginFunc 4
    param 7
    param 2
    t2 = call minus, 2
    print t2
    EndFunc
