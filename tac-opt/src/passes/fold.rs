//! Constant folding: compute now what has only constants for operands.
//!
//! ```text
//! y = 2 * 3.14            y = 6.28
//! if 8 < 5 goto L1   =>
//! ```
//!
//! It uses the interpreter's evaluator, so it wraps and rounds as a run does. What would trap is left to trap.
//! Turning variables into constants is `const-prop`'s job.

use tac_flow::Facts;
use tac_ir::{Edits, Op, Stmt};

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    let target = facts.header.target();
    for (at, stmt) in facts.proc.code.iter().enumerate() {
        let constant = |operand: Option<&_>| target.value(*operand?);
        let Some((left, right)) = constant(stmt.args.first()).zip(constant(stmt.args.last()))
        else {
            continue;
        };
        match (stmt.op, stmt.dest) {
            (Op::Branch, _) => decide(
                edits,
                at,
                stmt,
                stmt.test.jumps(stmt.ty, left, right),
                |verdict| format!("the test {verdict}"),
            ),
            (op, Some(dest)) if op.is_operator() && op != Op::Copy => {
                match op
                    .eval(stmt.ty, left, right)
                    .map(|value| target.constant(value, facts.proc.vars[dest].ty))
                {
                    Ok(Some(value)) => {
                        _ = edits
                            .change(at, || "the operands are constants".into())
                            .replace(at, Stmt::copy(dest, value))
                    }
                    Ok(None) => edits.held_back(at, || "no constant can spell its result".into()),
                    Err(trap) => edits.held_back(at, || format!("it traps: {trap}")),
                }
            }
            _ => {}
        }
    }
}

/// Replaces a branch by the one way that it goes. `reason` is told how its condition comes out.
pub(crate) fn decide(
    edits: &mut Edits,
    at: usize,
    branch: &Stmt,
    jumps: bool,
    reason: impl FnOnce(&str) -> String,
) {
    let mut change = edits.change(at, || reason(verdict(jumps != branch.test.negated)));
    match if jumps {
        branch.target
    } else {
        branch.otherwise
    } {
        Some(label) => change.replace(at, Stmt::jump(label)),
        None => change.delete(at),
    };
}

pub(crate) fn verdict(holds: bool) -> &'static str {
    if holds { "always holds" } else { "never holds" }
}
