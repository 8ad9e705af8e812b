//! The passes. Each file opens with what its pass does, and has one entry point, `run`.

pub(crate) mod algebra;
pub(crate) mod coalesce;
pub(crate) mod const_prop;
pub(crate) mod copy_prop;
pub(crate) mod cse;
pub(crate) mod dce;
pub(crate) mod dead_procs;
pub(crate) mod fold;
pub(crate) mod inline;
pub(crate) mod ipcp;
pub(crate) mod jumps;
pub(crate) mod licm;
pub(crate) mod load_elim;
pub(crate) mod pre;
pub(crate) mod strength;
pub(crate) mod tail_call;
pub(crate) mod unreachable;
