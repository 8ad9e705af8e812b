//! Renaming: give a value a temporary of its own, where the reuse of its name keeps a copy alive.
//!
//! ```text
//! q = n / 10                  t1 = n / 10
//! n = q                       n = t1
//! q = n / 10            =>    q = n / 10
//! r = n - q                   r = n - q
//! ```
//!
//! `copy-prop` could not write `q` for the last `n`, but it can write `t1`. Copied code reuses all its names, so this
//! follows `unroll` and `double`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tac_flow::{Facts, User, Val};
use tac_ir::{ChangeId, Edits, Var};

use super::copy_prop::copied;
use crate::settings::Settings;
use crate::variables::is_private_scalar;
use crate::words;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    let ssa = facts.ssa();
    let mut new_names: FxHashMap<Val, Var> = FxHashMap::default();
    // The statements that mention a renamed value, each with the change that explains it.
    let mut affected: BTreeMap<usize, ChangeId> = BTreeMap::new();
    for (at, _) in facts.statements() {
        let Some(source) = overwritten_source(facts, at) else {
            continue;
        };
        let Some((from, var)) = ssa.assigned_at(source).zip(ssa.var(source)) else {
            continue;
        };
        if new_names.contains_key(&source) || !can_rename(facts, source, var, from) {
            continue;
        }
        let reason = || {
            let name = words::operand(facts, var);
            format!("{name} is assigned again while a copy of this value is in use")
        };
        let change = edits.change(from, reason).id();
        new_names.insert(source, edits.temporary(facts.proc.vars[var].ty));
        for mention in uses_of(facts, source).chain([from]) {
            affected.insert(mention, change);
        }
    }

    let new_name = |value: Option<Val>| new_names.get(&value?).copied();
    for (at, change) in affected {
        let mut stmt = facts.proc.code[at].clone();
        if let Some(name) = new_name(ssa.def_at(at)) {
            stmt.dest = Some(name);
        }
        for (arg, &value) in stmt.args.iter_mut().zip(ssa.uses(at)) {
            if let Some(name) = new_name(value) {
                *arg = name.into();
            }
        }
        edits.resume(change).replace(at, stmt);
    }
}

/// The value that a statement copies, if its variable has lost it at some use of the copy. Only then does renaming pay.
fn overwritten_source(facts: &Facts, at: usize) -> Option<Val> {
    let ssa = facts.ssa();
    let source = copied(facts, at)?;
    let copy = ssa.def_at(at)?;
    let is_lost = uses_of(facts, copy).any(|user| !ssa.holds(source, ssa.before(user)));
    is_lost.then_some(source)
}

/// Whether all that reads a value, which `var` gets at `from`, can be made to read another name.
fn can_rename(facts: &Facts, value: Val, var: Var, from: usize) -> bool {
    // A callee, a pointer, a join or the exit would still look for it in `var`.
    if !is_private_scalar(facts, var) || !facts.users().only_statements(value) {
        return false;
    }
    let mut mentions = uses_of(facts, value).chain([from]);
    !mentions.any(|at| facts.is_volatile(&facts.proc.code[at]))
}

/// The positions of the statements that use a value.
fn uses_of<'a>(facts: &Facts<'a>, value: Val) -> impl Iterator<Item = usize> + use<'a> {
    facts.users()[value].iter().filter_map(|&user| match user {
        User::Stmt(at) => Some(at as usize),
        User::Phi(..) | User::Exit => None,
    })
}
