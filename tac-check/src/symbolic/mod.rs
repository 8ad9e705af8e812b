//! Symbolic execution: runs both programs on unknown inputs, and says in a formula when they differ.
//!
//! `value` and `operators` are the twin of the evaluator, and `memory` and `state` hold what a run has computed.
//! The `executor` is the twin of the interpreter. Its methods are in `control` (which takes blocks in their `order`),
//! `statements`, `access`, `calls`, `symbols`, `strings`, `missing` and `doubts`.
//! `encoding` runs it on both programs, and compares how they end.
//! `segments` runs it from one cut point to the next, on values of which only the `varieties` are known.

mod access;
mod calls;
mod control;
mod doubts;
mod encoding;
mod executor;
mod memory;
mod missing;
#[cfg(test)]
mod operator_tests;
mod operators;
mod order;
mod segments;
mod state;
mod statements;
mod strings;
mod symbols;
mod value;
mod varieties;

pub(crate) use encoding::{Encoding, encode, some_input_is_large, uses_of_values};
pub(crate) use executor::{Bound, Uses};
pub(crate) use memory::{Cells, Subscripts};
pub(crate) use operators::compute;
pub(crate) use segments::{Cuts, Holder, Leg, Point, Snapshot, Stepper, Stop};
pub(crate) use state::{Gap, RUNS};
pub(crate) use value::{FIRST_LOCAL, FIRST_SYMBOL, Symbolic, Tag};
pub(crate) use varieties::Varieties;
