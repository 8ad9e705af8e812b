// fails: tac-opt => pipe it through tac-parse
// fails: true | tac-run => did the command before this one fail
// fails: tac-parse | tac-opt --pass cze => did you mean `cse`
// fails: tac-parse | sed 's/"tac":1/"tac":2/' | tac-print => has format 2
// fails: tac-parse | sed 's/"add"/"neg"/' | tac-run => `neg` cannot have 2 operands
x = a + b
