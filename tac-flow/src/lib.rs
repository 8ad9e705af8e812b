//! Data-flow analyses, block DAGs, aliases and the SSA overlay for three-address code.
//!
//! There are two halves. [`tables`] and `dag` are the textbook's analyses, which `annotate` writes into the IR for a user
//! to read. The rest serves the passes. For the whole program, read `calls`, `addresses` and `effects`. For one procedure,
//! `facts` hands out `escapes`, `ssa`, `objects` and `numbering`. `unset` finds the variables that are live at the entry,
//! and `ranges` between which integers a value lies. `surroundings` lets them all work on a part of a procedure.
//!
//! # Aliases
//!
//! Each question has one place that answers it, and the later ones build on the earlier.
//!
//! | question | answered by |
//! |---|---|
//! | Does this load or store name an array, or follow a pointer? | `pointers` |
//! | Which globals can a pointer reach? | `addresses`, with `unknown_pointers` |
//! | Does a store through a pointer convert? | `cell_types` |
//! | What may a call read and write? | [`Effects`] |
//! | May this statement touch this *variable* without naming it? | [`Escapes`], which the tables and the DAG ask |
//! | Has anything changed this variable, or any cell, between two points? | the versions and epochs of [`Ssa`] |
//! | Which object does this address point into? | [`Object`] |
//! | Which `alloc`s, tables and procedures can it come from, in the whole program? | [`PointsTo`] |
//! | May these two *cells* be one, or this statement touch this cell? | [`Numbering`], in `numbering/cells` |

mod addresses;
mod annotate;
mod calls;
mod cell_types;
mod command;
mod dag;
mod effects;
mod escapes;
mod facts;
mod numbering;
mod objects;
mod pointers;
mod points_to;
mod ranges;
pub mod schedule;
mod ssa;
mod surroundings;
pub mod tables;
pub mod trees;
mod unknown_pointers;
mod unset;
pub mod value_numbers;

pub use calls::CallGraph;
pub use command::{Options, run};
pub use dag::{Dag, DagNode, DagValue};
pub use effects::{Effects, Globals, Summary, may_leave_array};
pub use escapes::Escapes;
pub use facts::{Analyses, Facts};
pub use numbering::{Access, Known, Num, Numbering, Overlap, Sought};
pub use objects::Object;
pub use points_to::PointsTo;
pub use ranges::{Decision, Ground, Interval, Ranges};
pub use ssa::{Def, Point, Ssa, User, Users, Val};
pub use surroundings::Surroundings;
pub use tables::is_pure;
pub use unknown_pointers::prints_local_address;
pub use unset::{read_before_set, read_by_name_before_set};
