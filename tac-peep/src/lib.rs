//! Peephole optimization: rules that look at a few neighbouring statements, run until none applies.
//!
//! Read it in this order:
//!
//! 1. `driver` lists the passes, and `window` is what they may look at.
//! 2. `load_store`, `jumps`, `idioms` and `unreachable` are a pass each. The last asks `implications` what earlier
//!    tests say about a branch, and `branches` to remove it.
//! 3. The algebraic passes are data. `laws` is the table, and `rule` and `term` are what a line of it means. `matcher`
//!    fits a rule to a statement, with the index in `variants` and the operands' `origins`, and `simplify` writes the result.
//!
//! `tac-opt` uses [`simplify`], [`jumps`] and [`Implications`] too, with a view of the whole procedure.

mod branches;
mod command;
mod driver;
mod idioms;
mod implications;
mod jumps;
mod laws;
mod load_store;
mod matcher;
mod origins;
mod rule;
mod simplify;
mod term;
mod unreachable;
mod variants;
mod window;

pub use branches::{jumps_on_constants, remove_test};
pub use command::{Guide, Options, run};
pub use driver::{passes, peephole};
pub use implications::{Comparand, Comparison, Implications, Verdict};
pub use jumps::jumps;
pub use laws::rules;
pub use origins::Origins;
pub use rule::{Family, Flag, Rule};
pub use simplify::simplify;
pub use term::Term;
