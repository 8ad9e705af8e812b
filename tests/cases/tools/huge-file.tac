// fails: truncate -s 3G huge; ulimit -v 2000000; tac-parse huge => too large
// fails: truncate -s 3G huge; ulimit -v 2000000; tac-opt < huge => too large
