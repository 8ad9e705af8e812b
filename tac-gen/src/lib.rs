//! Instruction selection and register allocation for three-address code.
