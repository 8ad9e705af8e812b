//! Data-flow analyses, block DAGs, aliases and the SSA overlay for three-address code.

mod annotate;
mod calls;
mod command;
mod dag;
mod effects;
mod exposure;
pub mod tables;
mod unnamed;
mod unset;

pub use calls::CallGraph;
pub use command::{command, main};
pub use dag::{Dag, DagNode, DagValue};
pub use effects::{Effects, Globals, Summary};
pub use exposure::Exposure;
pub use unset::read_before_set;
