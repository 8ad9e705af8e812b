// fails: tac-parse | jq -c '.procs[0].parms = []' | tac-print => unknown key `parms`
// fails: tac-parse | jq -c '.procs[0].code[1].args[1] = "5"' | tac-print => (statement 2 of `main`)
// fails: tac-parse | jq -c '.procs[0].code[1].dest = "-1.5"' | tac-print => `-1.5` would be a variable
// fails: tac-parse | jq -c '.procs[0].code[1].args[1] = "a[i]"' | tac-print => `a[i]` would be a variable
// fails: tac-parse | jq -c '.procs[0].code[1] = {op: "copy", dest: "u", args: [2.5]}' | tac-print => `u` is given a float
// fails: tac-parse | jq -c '.procs[0].code[1] = {op: "mul", type: "float", dest: "u", args: ["f", 2]}' | tac-print => `u` is given a float
// fails: tac-parse | jq -c '.procs[0].code[1] = {op: "call", callee: "half", dest: "u"}' | tac-print => `u` is given a float
// fails: tac-parse | jq -c '.procs[0].code[1].type = "float"' | tac-print => none of its operands is one
// fails: tac-parse | sed 's/"b",7/"b",99999999999999999999/' | tac-print => statement 2 of `main`: 1e20 is too large
// fails: tac-parse | sed 's/"b",7/"b",-9223372036854775809/' | tac-print => statement 2 of `main`
// fails: tac-parse | sed 's/"b",7/"b",{"int":"9223372036854775808"}/' | tac-print => fits in 64 bits
// fails: tac-parse | jq -c '.procs[0].code[1].dset = "y"' | tac-print => statement 2 of `main`: unknown field `dset`
// shows: tac-parse | tac-parse | tac-run --set f=2.5 --set b=1 => 0 8 5 0
int k, h
x = a + 0
y = b + 7
k = f * 2.0
h = half()
print x, y, k, h
float f
proc half() { return 0.5 }
