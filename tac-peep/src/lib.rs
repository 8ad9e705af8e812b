//! Peephole rules for three-address code and machine code.
