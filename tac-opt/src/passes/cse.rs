//! Common-subexpression elimination: reuse an expression that every path has computed already.
//!
//! ```text
//! x = a * b           t1 = a * b
//!               =>    x = t1
//! y = b * a           y = t1
//! ```
//!
//! Expressions are the same if they have one value number, so operands may commute or be copies, and a call that
//! changes nothing is an expression too. `redundancy` has the search. The copies are left to `copy-prop` and
//! `coalesce`, and loads to `load-elim`.

use tac_flow::Facts;
use tac_ir::{Edits, Op};

use crate::redundancy::Redundancy;
use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let mut redundancy = Redundancy::new(facts, settings);
    redundancy.eliminate(edits, |stmt| stmt.op != Op::Load);
    redundancy.finish(edits);
}
