//! Equalities: behind a test that has shown a variable to equal a constant, or another variable, compute with that.
//!
//! ```text
//! if x != 6 goto L1           if x != 6 goto L1
//! y = x * 7             =>    y = 6 * 7
//! if a != b goto L1           if a != b goto L1
//! z = a - b                   z = a - a
//! ```
//!
//! `const-prop` and `copy-prop` cannot do this, since they keep one fact for each definition, and `x` is 6 only in places.
//! [`Ranges`] has the reasoning, and the operation is left to `fold`, `algebra` and `cse`. Floats are left alone:
//! `x == 0.0` holds for -0.0 too.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_flow::{Facts, Num, Ranges, Val};
use tac_ir::{Edits, Op, Operand, Stmt};

use crate::induction::{Comparison, exact};
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    let tested = tested_for_equality(facts);
    if tested.is_empty() {
        return;
    }
    let Some(ranges) = Ranges::new(facts) else {
        return;
    };
    // The latest statement that computes each expression of a tested value.
    let mut sources = FxHashMap::default();
    for (at, stmt) in facts.statements() {
        // A constant in a copy would only keep the copy from being coalesced.
        let is_arithmetic = stmt.op.is_operator() && stmt.op != Op::Copy && !stmt.ty.is_float();
        let mut operands = facts.ssa().uses(at).iter().flatten();
        if !is_arithmetic || !operands.any(|value| tested.contains(value)) {
            continue;
        }
        if facts.is_volatile(stmt) {
            continue;
        }
        let new = with_constants(facts, &ranges, at)
            .or_else(|| with_equal_variable(facts, &ranges, &sources, at));
        let Some(new) = new else {
            sources.extend(facts.numbering().computes(at).map(|num| (num, at)));
            continue;
        };
        let reason = || {
            let name = |operand| words::operand(facts, operand);
            let phrase = |old, new| format!("{} is {}", name(old), name(new));
            words::replacements(stmt, &new, phrase).join(" and ") + " on every way here"
        };
        edits.change(at, reason).replace(at, new.clone());
    }
}

/// The integers that some statement compares with `==` or `!=`. Only their ranges are worth asking for.
fn tested_for_equality(facts: &Facts) -> FxHashSet<Val> {
    let mut tested = FxHashSet::default();
    for (at, _) in facts.statements() {
        let comparison = Comparison::at(facts, at);
        if comparison.is_some_and(|comparison| matches!(comparison.relation, Op::Eq | Op::Ne)) {
            tested.extend(facts.ssa().uses(at).iter().flatten());
        }
    }
    tested
}

/// A statement with a constant for each operand, if all are known. With only some known, it would be no cheaper.
fn with_constants(facts: &Facts, ranges: &Ranges, at: usize) -> Option<Stmt> {
    let stmt = &facts.proc.code[at];
    if facts.may_fail(at) {
        return None;
    }
    let mut new = stmt.clone();
    for (index, operand) in new.args.iter_mut().enumerate() {
        if operand.var().is_none() {
            continue;
        }
        // A truth value or an address has no integer constant to stand for it.
        let ty = facts.proc.type_of(*operand);
        if ty != stmt.ty || ty != ty.arithmetic() {
            return None;
        }
        let constant = ranges.constant(at, index)?;
        *operand = Operand::Int(exact(facts, ty, constant)?);
    }
    Some(new)
}

/// A statement with an equal variable for one operand, if it then has one operand twice, or has been computed already.
fn with_equal_variable(
    facts: &Facts,
    ranges: &Ranges,
    sources: &FxHashMap<Num, usize>,
    at: usize,
) -> Option<Stmt> {
    let ssa = facts.ssa();
    let stmt = &facts.proc.code[at];
    for index in (0..stmt.args.len()).rev() {
        for equal in ranges.equal_values(at, index) {
            let Some(var) = ssa.var(equal) else { continue };
            let has_same_type =
                facts.proc.type_of(var.into()) == facts.proc.type_of(stmt.args[index]);
            if !has_same_type
                || !ssa.holds(equal, ssa.before(at))
                || stmt.args[index].var() == Some(var)
            {
                continue;
            }
            let is_twice = ssa.uses(at).contains(&Some(equal));
            let source = facts
                .numbering()
                .with_operand(facts, at, index, equal)
                .and_then(|num| sources.get(&num));
            if is_twice || source.is_some_and(|&source| facts.precedes(source, at)) {
                let mut new = stmt.clone();
                new.args[index] = var.into();
                return Some(new);
            }
        }
    }
    None
}
