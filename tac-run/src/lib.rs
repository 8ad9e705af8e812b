//! An interpreter for three-address code.
