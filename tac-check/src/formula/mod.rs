//! Formulas about a program's inputs, and the solver that decides them.
//!
//! `terms` is the table in which formulas live. `logic`, `integers` and `floats` build terms in a normal form, so that
//! most correct rewrites give the very same node and leave nothing to decide. `smt` spells what is left in SMT-LIB,
//! under one `theory`, and `z3` asks a `process` and reads its `reply`.

mod floats;
mod integers;
mod logic;
mod process;
mod reply;
mod smt;
mod terms;
mod theory;
mod z3;

pub(crate) use smt::Script;
pub(crate) use terms::{Head, Sort, Term, Terms, Unknown};
pub(crate) use theory::{Floats, Integers, Theory};
pub(crate) use z3::{Answer, Model, solve};
