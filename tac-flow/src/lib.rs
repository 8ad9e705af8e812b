//! Data-flow analyses, block DAGs, aliases and the SSA overlay for three-address code.

mod annotate;
mod calls;
mod command;
mod dag;
mod effects;
mod exposure;
mod facts;
mod numbering;
mod objects;
mod ssa;
pub mod tables;
mod unnamed;
mod unset;

pub use calls::CallGraph;
pub use command::{command, main};
pub use dag::{Dag, DagNode, DagValue};
pub use effects::{Effects, Globals, Summary};
pub use exposure::Exposure;
pub use facts::{Analyses, Facts};
pub use numbering::{Access, Num, Numbering, Overlap};
pub use objects::Object;
pub use ssa::{Def, Point, Ssa, User, Users, Val};
pub use unset::read_before_set;
