// shows: tac-parse --isolated-calls | tac-opt | tac-print | grep print => print x
q = &y
p = call find()
x = 1
*p = 5
print x
