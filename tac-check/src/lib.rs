//! Tells whether two programs mean the same.
//!
//! Start with `check`, which calls the rest in this order:
//!
//! 1. The `question` is what the flags ask. For a `library`, each pair of `procedures` gets a main. A `condition` of
//!    `--assume` becomes `guards` at the `sources` of its names, and `tries` reads the user's own inputs.
//! 2. `pair` and `pointers` make two programs comparable. `coverage` says what running them would miss, and `sameness`
//!    whether they differ only in names.
//! 3. `search` tries the inputs of `sample` and `lines`, which `repair` and `stretch` adapt. `judge` runs both programs on each,
//!    `difference` compares the runs, `rounding` tells rounding errors from real differences, and `untyped` lost fractions.
//! 4. `symbolic` turns the programs into a `formula` for Z3. `prove` tries a `bounded` proof and one by `induction`.
//!    `model` turns Z3's answer into an input for the judge.
//! 5. `shrink` makes a counterexample simple. `verdicts` and `counterexample` fill in the `report`, with a command to
//!    `replay` the difference and `hints` at its cause.
//!
//! `command` is the `tac-check` command. `effort`, `deadline`, `numbers` and `words` hold small things that are shared.

mod bounded;
mod check;
mod command;
mod condition;
mod counterexample;
mod coverage;
mod deadline;
mod difference;
mod effort;
mod formula;
mod guards;
mod hints;
mod induction;
mod judge;
mod library;
mod lines;
mod model;
mod numbers;
mod pair;
mod pointers;
mod procedures;
mod prove;
mod question;
mod repair;
mod replay;
mod report;
mod rounding;
#[cfg(test)]
mod rule_proofs;
mod sameness;
mod sample;
mod search;
mod shrink;
mod sources;
mod stretch;
mod symbolic;
#[cfg(test)]
mod testing;
mod tries;
mod untyped;
mod verdicts;
mod words;

pub use check::{ask, check, is_proved_by_induction};
pub use command::{Options, run};
pub use condition::Parse;
pub use effort::Effort;
pub use question::{Question, without_comment};
pub use report::{Report, Verdict};
