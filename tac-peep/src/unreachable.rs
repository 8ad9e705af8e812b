//! Unreachable code: statements that no jump leads to, and the ways of a branch that an earlier test has ruled out.
//!
//! ```text
//!     if a == b goto L3            if a == b goto L3
//!     ...                          ...
//!     goto L5                      goto L5
//! L3: if a == b goto L5   =>   L3: goto L5
//!     a = 3
//! L5:                          L5:
//! ```

use tac_ir::{Edits, Op, Operand, Stmt, Var};

use crate::branches::{jumps_on_constants, remove_test};
use crate::implications::{Comparand, Comparison, Implications};
use crate::origins::runs_thunk;
use crate::window::{SIZE, Window};

/// The one way that a branch can go.
#[derive(Clone, Copy)]
struct Outcome {
    jumps: bool,
    /// The position of the earlier branch that decides it, unless its operands are constants.
    decided_by: Option<usize>,
}

/// Follows the code from its start, taking only the possible way at a decided branch, and deletes what is not met.
pub(crate) fn unreachable(window: &Window, edits: &mut Edits) {
    let code = &window.proc.code;
    let mut implications = Implications::new(window.header.target(), |_| None);
    let mut is_reached = vec![false; code.len()];
    let mut decided = Vec::new();
    // Dots stay, even after a jump: the code that they stand for may have a label.
    let mut worklist: Vec<usize> = (0..code.len())
        .filter(|&at| at == 0 || code[at].is_dots())
        .collect();
    while let Some(at) = worklist.pop() {
        if at == code.len() || is_reached[at] {
            continue;
        }
        is_reached[at] = true;
        let stmt = &code[at];
        let outcome = outcome(window, at, &mut implications);
        let position = |label| window.proc.labels.position(label);
        if outcome.is_none_or(|outcome| outcome.jumps) {
            worklist.extend(stmt.target.and_then(position));
        }
        if outcome.is_none_or(|outcome| !outcome.jumps) {
            worklist.extend(stmt.otherwise.and_then(position));
            if stmt.falls_through() {
                worklist.push(at + 1);
            }
        }
        if let Some(outcome) = outcome {
            decided.push((at, outcome));
        }
    }

    decided.sort_unstable_by_key(|&(at, _)| at);
    for (at, outcome) in decided {
        let reason = || match outcome.decided_by {
            Some(earlier) => format!(
                "`{}` decided it on the way here",
                window.show().stmt(&code[earlier])
            ),
            None => "its operands are constants".into(),
        };
        remove_test(&mut edits.change(at, reason), at, &code[at], outcome.jumps);
    }
    delete_unreached(&is_reached, edits);
}

/// Deletes each run of unreached statements as one change.
fn delete_unreached(is_reached: &[bool], edits: &mut Edits) {
    let mut start = 0;
    for run in is_reached.chunk_by(|one, other| one == other) {
        if !run[0] {
            let mut change = edits.change(start, || "control cannot get here".into());
            for at in start..start + run.len() {
                change.delete(at);
            }
        }
        start += run.len();
    }
}

/// The way that the statement at a position goes, if it is a branch that can only go one.
fn outcome(window: &Window, at: usize, implications: &mut Implications<Var>) -> Option<Outcome> {
    let branch = &window.proc.code[at];
    if branch.op != Op::Branch || runs_thunk(window.proc, branch) {
        return None;
    }
    if branch.uses().next().is_none() {
        let jumps = jumps_on_constants(window.header.target(), branch)?;
        return Some(Outcome {
            jumps,
            decided_by: None,
        });
    }
    let checkpoint = implications.checkpoint();
    let outcome = implied_outcome(window, at, implications);
    implications.roll_back(checkpoint);
    outcome
}

/// Walks back along the only way to a branch, and gathers the tests on its variables until they decide it.
fn implied_outcome(
    window: &Window,
    at: usize,
    implications: &mut Implications<Var>,
) -> Option<Outcome> {
    let proc = window.proc;
    let branch = &proc.code[at];
    let mut here = at;
    for _ in 0..SIZE {
        let from = window.only_way_in(here)?;
        let earlier = &proc.code[from];
        // Above `x = x + 1`, a test of `x` is about another value.
        if runs_thunk(proc, earlier) || branch.uses().any(|var| window.changes(earlier, var)) {
            return None;
        }
        // Only the branch's own variables have been watched for changes.
        let is_watched = |var| branch.uses().any(|own| own == var);
        if earlier.op == Op::Branch && earlier.uses().all(is_watched) {
            let jumped = earlier.target.and_then(|label| proc.labels.position(label)) == Some(here);
            implications.assume(comparison(earlier), jumped != earlier.test.negated, from);
            if let Some(verdict) = implications.decide(comparison(branch)) {
                let jumps = verdict.holds != branch.test.negated;
                return Some(Outcome {
                    jumps,
                    decided_by: Some(from),
                });
            }
        }
        here = from;
    }
    None
}

fn comparison(branch: &Stmt) -> Comparison<Var> {
    let operands = [0, branch.args.len() - 1].map(|index| match branch.args[index] {
        Operand::Var(var) => Comparand::Unknown(var),
        constant => Comparand::constant(constant),
    });
    Comparison::new(branch.test.relation, branch.ty, operands)
}
