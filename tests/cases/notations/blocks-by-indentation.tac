// run: => 0 | 1 | 2
i = 0
while i < 3:
    print(i)
    i += 1
