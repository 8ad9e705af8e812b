//! Reassociation: compute an integer from one that is a constant away, rather than from scratch.
//!
//! ```text
//! t1 = 4 * i                  t1 = 4 * i
//! t2 = i + 1            =>
//! t3 = 4 * t2                 t3 = t1 + 4
//! ```
//!
//! Value numbering writes each sum and product as a *rest* plus a constant: `t3` is `4 * i`, plus 4. Two values with
//! the same rest differ by a constant, so the earlier can be the *base* from which the later is computed.
//! The statements that are no longer needed are left to `dce`.
//!
//! In `i = i + 1; i = i + 1` the first step overwrites the base. `steps` makes one of such steps.

mod steps;

use tac_flow::{Facts, Num, User, Val};
use tac_ir::{Edits, EntityRef, Op, Stmt, Type, Var};

use crate::settings::Settings;
use crate::words;

/// A step down by more than this is written as the sum with a negative constant, which may have no negation.
const LARGEST_SUBTRAHEND: i64 = u32::MAX as i64;

/// Two of the values that have one rest. One or the other is likely to be still in its variable.
#[derive(Clone, Copy, Default)]
struct Bases {
    first: Option<Val>,
    latest: Option<Val>,
}

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let ssa = facts.ssa();
    let numbering = facts.numbering();
    let mut bases_by_rest = vec![Bases::default(); numbering.count()];
    let merged = steps::merge(facts, settings, edits);
    for (at, stmt) in facts.statements() {
        if merged.contains(&at) {
            continue;
        }
        // Only these have a constant term. Any other value that is computed twice is left to `cse`.
        if !is_linear(stmt) {
            continue;
        }
        let Some(num) = numbering.computes(at) else {
            continue;
        };
        let Some(value) = ssa.def_at(at) else {
            continue;
        };
        let Some(dest) = stmt.dest else { continue };
        let (Some(rest), offset) = numbering.split(num) else {
            continue;
        };

        let is_usable = |&base: &Val| is_available(facts, settings, base, at, dest);
        let bases = &mut bases_by_rest[rest.index()];
        let base = [rest_itself(facts, rest), bases.first, bases.latest]
            .into_iter()
            .flatten()
            .find(|base| is_usable(base) && pays(facts, at, *base));
        bases.first = bases.first.filter(is_usable).or(Some(value));
        bases.latest = Some(value);

        let Some(base) = base else { continue };
        let Some(source) = ssa.var(base) else {
            continue;
        };
        let (_, base_offset) = numbering.split(numbering.of(base));
        let distance = stmt.ty.difference(offset, base_offset);
        let reason = || {
            format!(
                "it is a constant away from {}",
                words::operand(facts, source)
            )
        };
        edits
            .change(at, reason)
            .replace(at, step(dest, facts.proc.vars[dest].ty, source, distance));
    }
}

fn is_linear(stmt: &Stmt) -> bool {
    matches!(stmt.op, Op::Add | Op::Sub | Op::Mul | Op::Shl) && !stmt.ty.is_float()
}

/// The value that is the rest and nothing more, as `i` is for `i + 1`.
fn rest_itself(facts: &Facts, rest: Num) -> Option<Val> {
    let numbering = facts.numbering();
    // The rest `4 * i` depends on `i` too, but is not equal to it.
    numbering
        .born(rest)
        .filter(|&leaf| numbering.of(leaf) == rest)
}

/// Whether the statement at a position, which assigns `dest`, can read a base.
fn is_available(facts: &Facts, settings: &Settings, base: Val, at: usize, dest: Var) -> bool {
    let ssa = facts.ssa();
    // `--local` carries nothing from one block to another.
    if let Some(from) = ssa.assigned_at(base)
        && !settings.sees(facts, from, at)
    {
        return false;
    }
    // After `t1 = 4 * i; t1 = 0`, the product is gone. Nor does a `ref` formal hold it, if that may be bound to a float.
    if !ssa.holds(base, ssa.before(at)) {
        return false;
    }
    // `x = p` would copy a typed pointer into an integer.
    ssa.var(base)
        .is_some_and(|var| facts.proc.type_of(var.into()) == facts.proc.vars[dest].ty)
}

/// Whether starting from a base saves a product, or a statement.
fn pays(facts: &Facts, at: usize, base: Val) -> bool {
    let operands = facts.ssa().uses(at);
    // `x = t1 + 1` starts from `t1` already. And a step that started from elsewhere could not be added to the next.
    if operands.contains(&Some(base)) || steps::is_in_chain(facts, at) {
        return false;
    }
    if facts.proc.code[at].op == Op::Mul {
        return true;
    }
    operands.iter().flatten().any(|&operand| {
        is_computed_only_for(facts, operand, at) || steps::is_halfway(facts, operand)
    })
}

/// Whether an operation would become dead if the statement at a position no longer read its result.
fn is_computed_only_for(facts: &Facts, value: Val, at: usize) -> bool {
    if facts.users()[value] != [User::Stmt(at as u32)] {
        return false;
    }
    let Some(from) = facts.ssa().assigned_at(value) else {
        return false;
    };
    // A copy goes anyway, by `copy-prop`, and a call or a `read` stays anyway.
    let op = facts.proc.code[from].op;
    op.is_operator() && op != Op::Copy
}

/// `dest = source + distance`, as a person would write it.
fn step(dest: Var, ty: Type, source: Var, distance: i64) -> Stmt {
    if distance == 0 {
        return Stmt::copy(dest, source);
    }
    // Bril can only add to a pointer.
    let is_pointer = ty.pointee().is_some();
    let largest = LARGEST_SUBTRAHEND.min(*ty.integers().end());
    if (-largest..0).contains(&distance) && !is_pointer {
        return Stmt::binary(dest, source, Op::Sub, -distance);
    }
    Stmt::binary(dest, source, Op::Add, distance)
}
