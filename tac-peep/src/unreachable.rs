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

use tac_ir::{Edits, Op, Operand, Stmt, Value};

use crate::matcher::runs_thunk;
use crate::window::{SIZE, Window};

/// Follows the code from its start, taking only the possible way at a decided branch, and deletes what is not met.
pub(crate) fn unreachable(window: &Window, edits: &mut Edits) {
    let proc = window.proc;
    let mut is_reached = vec![false; proc.code.len()];
    // Dots stay, even after a jump: the code that they stand for may have a label.
    let mut pending: Vec<_> = (0..proc.code.len())
        .filter(|&at| at == 0 || proc.code[at].is_dots())
        .collect();
    let mut decided = Vec::new();
    while let Some(at) = pending.pop() {
        if at == proc.code.len() || std::mem::replace(&mut is_reached[at], true) {
            continue;
        }
        let stmt = &proc.code[at];
        let verdict = if stmt.op == Op::Branch {
            verdict(window, at)
        } else {
            None
        };
        let jumps = verdict.map(|(jumps, _)| jumps);
        let ways = [
            stmt.target.filter(|_| jumps != Some(false)),
            stmt.otherwise.filter(|_| jumps != Some(true)),
        ];
        pending.extend(
            ways.into_iter()
                .flatten()
                .filter_map(|label| proc.labels.position(label)),
        );
        pending.extend((stmt.falls_through() && jumps != Some(true)).then_some(at + 1));
        decided.extend(verdict.map(|verdict| (at, verdict)));
    }
    decided.sort_unstable();
    for (at, (jumps, by)) in decided {
        let mut change = edits.change(at, || match by {
            Some(by) => format!(
                "`{}` decided it on the way here",
                window.show().stmt(&proc.code[by])
            ),
            None => "its operands are constants".into(),
        });
        match if jumps {
            proc.code[at].target
        } else {
            proc.code[at].otherwise
        } {
            Some(label) => change.replace(at, Stmt::jump(label)),
            None => change.delete(at),
        };
    }
    let mut at = 0;
    for run in is_reached.chunk_by(|one, other| one == other) {
        if !run[0] {
            let mut change = edits.change(at, || "control cannot get here".into());
            (at..at + run.len()).for_each(|dead| _ = change.delete(dead));
        }
        at += run.len();
    }
}

/// Whether a branch is sure to jump or sure not to, and the earlier branch that tells.
fn verdict(window: &Window, at: usize) -> Option<(bool, Option<usize>)> {
    let (proc, branch) = (window.proc, &window.proc.code[at]);
    if branch.uses().next().is_none() {
        return Some((jumps_if(branch, |_| None)?, None));
    }
    let mut here = at;
    for _ in 0..SIZE {
        let from = window.only_way_in(here)?;
        let earlier = &proc.code[from];
        if runs_thunk(proc, earlier) || branch.uses().any(|var| window.changes(earlier, var)) {
            return None;
        }
        if earlier.op == Op::Branch && earlier.ty.is_float() == branch.ty.is_float() {
            let jumped = earlier.target.and_then(|label| proc.labels.position(label)) == Some(here);
            if let Some(jumps) = implied(earlier, jumped, branch) {
                return Some((jumps, Some(from)));
            }
        }
        here = from;
    }
    None
}

fn jumps_if(branch: &Stmt, value_of: impl Fn(Operand) -> Option<Value>) -> Option<bool> {
    let value = |operand: &Operand| Value::of(*operand).or_else(|| value_of(*operand));
    Some(branch.test.jumps(
        branch.ty,
        value(branch.args.first()?)?,
        value(branch.args.last()?)?,
    ))
}

/// What a branch does, given what an earlier one on the same variables did.
///
/// A test sees only how its operands are ordered, so a few values on each side of every constant stand for all.
fn implied(earlier: &Stmt, jumped: bool, branch: &Stmt) -> Option<bool> {
    let variables = |stmt: &Stmt| stmt.uses().min().zip(stmt.uses().max());
    let first = Operand::Var(branch.uses().next()?);
    if variables(earlier) != variables(branch) {
        return None;
    }
    let constants = earlier
        .args
        .iter()
        .chain(&branch.args)
        .filter_map(|&arg| Value::of(arg))
        .chain([Value::Int(0)]);
    let mut samples: Vec<_> = constants
        .flat_map(|constant| neighbours(constant.convert(branch.ty.is_float())))
        .collect();
    match branch.ty.is_float() {
        true => samples.push(Value::Float(f64::NAN)),
        false => samples.extend([-1, 1].map(|object| Value::Address { object, offset: 0 })),
    }
    let pairs = samples
        .iter()
        .flat_map(|&one| samples.iter().map(move |&other| (one, other)));
    let mut verdicts = pairs.filter_map(|(one, other)| {
        let value_of = |operand| Some(if operand == first { one } else { other });
        (jumps_if(earlier, value_of) == Some(jumped)).then(|| jumps_if(branch, value_of))
    });
    let verdict = verdicts.next()?;
    verdicts.all(|other| other == verdict).then_some(verdict)?
}

fn neighbours(value: Value) -> [Value; 3] {
    match value {
        Value::Int(value) => {
            [value.saturating_sub(1), value, value.saturating_add(1)].map(Value::Int)
        }
        Value::Float(value) => [value.next_down(), value, value.next_up()].map(Value::Float),
        _ => [value; 3],
    }
}
