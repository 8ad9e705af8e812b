//! The classic optimizations, one to a file under `passes`.
//!
//! Read `table`, which lists the passes, and then any pass. `levels` says how they combine, `plan` which of them to
//! run, and `driver` runs them while an `observer` looks on. `command` is `tac-opt` itself, and `guide` helps its user
//! to choose a pass. The other modules are what several passes share.

mod command;
mod driver;
mod duplicate;
mod edge_insertions;
mod guide;
mod implied_conditions;
mod induction;
mod levels;
mod loop_parts;
mod must_execute;
mod notation;
mod observer;
mod overwritten;
mod passes;
mod plan;
mod redundancy;
mod settings;
mod table;
mod variables;
mod words;

pub use command::{Options, run};
pub use guide::PEEPHOLE_GUIDE;
pub use observer::{Observer, PassResult};
pub use plan::Plan;
pub use table::{Pass, passes};
