//! Data-flow analyses, block DAGs, aliases and the SSA overlay for three-address code.

mod calls;
mod effects;
mod exposure;

pub use calls::CallGraph;
pub use effects::{Effects, Globals, Summary};
pub use exposure::Exposure;
