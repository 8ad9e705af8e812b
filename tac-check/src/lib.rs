//! Tells whether two programs mean the same.
//!
//! Start with `check`, which calls the rest in this order:
//!
//! 1. `pair` and `pointers` make two programs comparable. `coverage` says what running them would miss.
//! 2. `search` tries the inputs of `sample`. `judge` runs both programs on each, `difference` compares the runs, and
//!    `rounding` tells rounding errors from real differences.
//! 3. `symbolic` turns the programs into a `formula`, which `prove` has Z3 decide. `model` turns Z3's answer into an
//!    input for the judge.
//! 4. `shrink` makes a counterexample simple. `verdicts` and `counterexample` fill in the `report`, with a command to
//!    `replay` the difference and `hints` at its cause.
//!
//! `command` is the `tac-check` command. `effort`, `deadline`, `numbers` and `words` hold small things that are shared.

mod check;
mod command;
mod counterexample;
mod coverage;
mod deadline;
mod difference;
mod effort;
mod formula;
mod hints;
mod judge;
mod model;
mod numbers;
mod pair;
mod pointers;
mod prove;
mod replay;
mod report;
mod rounding;
#[cfg(test)]
mod rule_proofs;
mod sample;
mod search;
mod shrink;
mod symbolic;
#[cfg(test)]
mod testing;
mod verdicts;
mod words;

pub use check::check;
pub use command::{Options, run};
pub use effort::Effort;
pub use report::{Report, Verdict};
