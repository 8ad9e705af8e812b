//! The three-address IR that crosses every pipe.
//!
//! Read it in this order:
//!
//! - `program`, `procedure`, `stmt`, `operand`, `var` and `types` are the data.
//! - `op` is the opcode table, and `eval` says what each operator computes.
//! - `dialect` has each language's meaning and what it can say, and `exact` the integers that it agrees on.
//! - `text` and `json` write a program down, and `verify` lists its invariants.
//! - `edit` and `patch` are how a pass changes a program, and `report` is how it says why.

mod annotations;
mod arguments;
mod bril;
mod data;
mod dialect;
mod edit;
mod eval;
mod exact;
mod extra;
mod fault;
mod fresh;
mod handle;
mod holds;
mod interference;
pub mod json;
mod live_names;
mod op;
mod operand;
mod patch;
mod procedure;
mod program;
mod report;
mod stmt;
mod text;
mod types;
mod var;
mod verify;
mod widths;

pub use annotations::Annotations;
pub use arguments::{gather_arguments, spread_arguments};
pub use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
pub use data::{Field, Record, Table};
pub use dialect::{Dialect, FloatFormat, Library, Meaning, Routine, Target};
pub use edit::{Change, ChangeId, Edits};
pub use eval::{Trap, Value};
pub use exact::{build_wide_constants, wide_constants};
pub use extra::Extra;
pub use fault::Fault;
pub use fresh::{EITHER_WAY, Series, is_temporary, is_temporary_or_register};
pub use holds::Holds;
pub use interference::{Interference, LiveRange};
pub use live_names::{LiveNamesProblem, check_live_names};
pub use op::{Effect, Form, Op};
pub use operand::{Operand, Operands, Real};
pub use patch::{Item, Patch};
pub use procedure::{BareGraph, Label, Labels, Proc, Text};
pub use program::{
    Assumptions, Header, Layout, Notation, Program, addressed_procedures, has_missing_code,
};
pub use report::{Journal, Note, Step};
pub use stmt::{
    Actual, Auto, Callee, DOTS, INDIRECT, OwnedActual, Role, Stmt, THUNK_DEPTH, Test, Thunk,
};
pub use text::{CONDITION_CODE, Show};
pub use types::Type;
pub use var::{INTEGER_WIDTHS, Kind, Mode, Name, Scope, Var, VarInfo, Vars};
pub use verify::{verify, verify_untyped};
