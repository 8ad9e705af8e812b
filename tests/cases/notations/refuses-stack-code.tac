// fails: tac-parse => line 4: this is code for a stack machine
iload_1
iload_2
iadd
istore_3
