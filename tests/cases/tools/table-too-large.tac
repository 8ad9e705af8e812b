// fails: seq 30000 | sed 's/.*/if x goto L&; y = &; L&:/' | tac-parse | tac-flow --analysis reaching => the limit is
x = 1
