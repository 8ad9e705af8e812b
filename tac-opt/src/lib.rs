//! The classic optimizations of three-address code, one pass to a file.
