//! Data-flow analyses, block DAGs, aliases and the SSA overlay for three-address code.
//!
//! There are two halves. [`tables`] and `dag` are the textbook's analyses, which `annotate` writes into the IR for a user
//! to read. The rest serves the passes: `facts` hands out `ssa`, `numbering` and `objects` for one procedure, and
//! `calls`, `effects`, `escapes` and `unknown_pointers` say what other procedures and pointers can do to it.

mod annotate;
mod calls;
mod command;
mod dag;
mod effects;
mod escapes;
mod facts;
mod numbering;
mod objects;
mod ssa;
pub mod tables;
mod unknown_pointers;
mod unnamed;
mod unset;

pub use calls::CallGraph;
pub use command::{Options, run};
pub use dag::{Dag, DagNode, DagValue};
pub use effects::{Effects, Globals, Summary};
pub use escapes::Escapes;
pub use facts::{Analyses, Facts};
pub use numbering::{Access, Num, Numbering, Overlap};
pub use objects::Object;
pub use ssa::{Def, Point, Ssa, User, Users, Val};
pub use unset::{read_before_set, read_by_name_before_set};
