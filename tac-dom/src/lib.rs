//! Dominators, dominance frontiers and natural loops, each in time close to the size of its answer.
//!
//! Read `dominators` first: it is the tree, which `lengauer_tarjan` finds. `frontiers` and `loops` build on it, and
//! `frequency` guesses from the loops how often each block runs. `command` is the `tac-dom` filter.

mod command;
mod dominators;
mod frequency;
mod frontiers;
mod lengauer_tarjan;
mod loops;

pub use command::{Options, run};
pub use dominators::Dominators;
pub use frequency::Frequencies;
pub use frontiers::{frontiers, frontiers_within};
pub use loops::{Loop, Loops};
