// A listing is not DOT for having a variable named `digraph`, or a graph in a comment.
// run: => 3
/*
digraph { a -> b }
*/
digraph = 1
graph = 2
print digraph + graph
