//! Reassociation: compute an integer from one that is a constant away, rather than from scratch.
//!
//! ```text
//! t1 = 4 * i                  t1 = 4 * i
//! t2 = i + 1            =>
//! t3 = 4 * t2                 t3 = t1 + 4
//! ```
//!
//! Value numbering has pulled the constant terms out of all sums and products, so two such values share their *rest*.
//! The statements that are no longer needed are left to `dce`.

use tac_flow::{Facts, User, Val};
use tac_ir::{Edits, EntityRef, Op, Stmt};

use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (ssa, numbering) = (facts.ssa(), facts.numbering());
    // For each rest, the first and the latest value that has it. One of the two is likely to be still there.
    let mut bases: Vec<[Option<Val>; 2]> = vec![[None; 2]; numbering.count()];
    for (at, stmt) in facts.statements().filter(|(_, stmt)| {
        matches!(stmt.op, Op::Add | Op::Sub | Op::Mul | Op::Shl) && !stmt.ty.is_float()
    }) {
        let (Some(num), Some(value), Some(dest)) =
            (numbering.computes(at), ssa.def_at(at), stmt.dest)
        else {
            continue;
        };
        let (Some(rest), offset) = numbering.split(num) else {
            continue;
        };
        let is_there = |&base: &Val| {
            let is_seen = !settings.local
                || ssa
                    .assigned_at(base)
                    .is_none_or(|from| settings.sees(facts, from, at));
            is_seen
                && ssa.holds(base, ssa.before(at))
                && ssa
                    .var(base)
                    .is_some_and(|var| facts.proc.type_of(var.into()) == facts.proc.vars[dest].ty)
        };
        let leaf = numbering
            .born(rest)
            .filter(|&leaf| numbering.of(leaf) == rest);
        let known = &mut bases[rest.index()];
        let mut candidates = [leaf, known[0], known[1]]
            .into_iter()
            .flatten()
            .filter(is_there);
        let base = candidates.find(|&base| gains(facts, at, base));
        *known = [known[0].filter(is_there).or(Some(value)), Some(value)];
        let Some((base, var)) = base
            .and_then(|base| Some((base, ssa.var(base)?)))
            .filter(|&(_, var)| !facts.escapes().is_bound(var))
        else {
            continue;
        };
        let new = match offset.wrapping_sub(numbering.split(numbering.of(base)).1) {
            0 => Stmt::copy(dest, var),
            distance @ -0xffff_ffff..0 if facts.proc.vars[dest].ty.pointee().is_none() => {
                Stmt::binary(dest, var, Op::Sub, -distance)
            }
            distance => Stmt::binary(dest, var, Op::Add, distance),
        };
        edits
            .change(at, || {
                format!("it is a constant away from {}", words::operand(facts, var))
            })
            .replace(at, new);
    }
}

/// Whether the statement is a product, or else the only use of an operand that was computed for it.
fn gains(facts: &Facts, at: usize, base: Val) -> bool {
    let ssa = facts.ssa();
    let computed_from = |from: usize| {
        facts.proc.code[from].op.is_operator() && facts.proc.code[from].op != Op::Copy
    };
    let dies = |&operand: &Val| {
        facts.users()[operand] == [User::Stmt(at as u32)]
            && ssa.assigned_at(operand).is_some_and(computed_from)
    };
    !ssa.uses(at).contains(&Some(base))
        && (facts.proc.code[at].op == Op::Mul || ssa.uses(at).iter().flatten().any(dies))
}
