//! Symbolic execution: runs both programs on unknown inputs, and says in a formula when they differ.
//!
//! `value` and `operators` are the twin of the evaluator, and `memory` and `state` hold what a run has computed.
//! The `executor` is the twin of the interpreter. Its methods are in `control` (which takes blocks in their `order`),
//! `statements`, `access`, `calls` and `missing`. `encoding` runs it on both programs, and compares how they end.

mod access;
mod calls;
mod control;
mod encoding;
mod executor;
mod memory;
mod missing;
#[cfg(test)]
mod operator_tests;
mod operators;
mod order;
mod state;
mod statements;
mod value;

pub(crate) use encoding::{Encoding, encode, numbers_used_as_addresses};
pub(crate) use executor::Bound;
pub(crate) use state::{Gap, RUNS};
