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
use tac_ir::{ChangeId, Edits, Kind, Var};

use super::copy_prop::copied;
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    let (ssa, code) = (facts.ssa(), &facts.proc.code);
    let (mut names, mut touched) = (
        FxHashMap::<Val, Var>::default(),
        BTreeMap::<usize, ChangeId>::new(),
    );
    for (at, _) in facts.statements() {
        let Some(source) =
            overwritten_source(facts, at).filter(|source| !names.contains_key(source))
        else {
            continue;
        };
        let Some((from, var)) = ssa.assigned_at(source).zip(ssa.var(source)) else {
            continue;
        };
        let users = || statements(facts, source).chain([from]);
        let is_own = facts.escapes().is_private(var) && facts.proc.vars[var].kind == Kind::Scalar;
        if is_own
            && facts.users().only_statements(source)
            && users().all(|user| !facts.is_volatile(&code[user]))
        {
            let reason = || {
                format!(
                    "{} is assigned again while a copy of this value is in use",
                    words::operand(facts, var)
                )
            };
            let change = edits.change(from, reason).id();
            names.insert(source, edits.temporary(facts.proc.vars[var].ty));
            touched.extend(users().map(|user| (user, change)));
        }
    }
    let name = |value: Option<Val>| names.get(&value?).copied();
    for (at, change) in touched {
        let mut stmt = code[at].clone();
        stmt.dest = name(ssa.def_at(at)).or(stmt.dest);
        stmt.args
            .iter_mut()
            .zip(ssa.uses(at))
            .for_each(|(arg, &value)| *arg = name(value).map_or(*arg, Into::into));
        edits.resume(change).replace(at, stmt);
    }
}

/// The value that a statement copies, if its variable has lost it at some use of the copy.
fn overwritten_source(facts: &Facts, at: usize) -> Option<Val> {
    let (source, copy) = copied(facts, at).zip(facts.ssa().def_at(at))?;
    statements(facts, copy)
        .any(|user| !facts.ssa().holds(source, facts.ssa().before(user)))
        .then_some(source)
}

fn statements<'a>(facts: &Facts<'a>, value: Val) -> impl Iterator<Item = usize> + use<'a> {
    facts.users()[value].iter().filter_map(|&user| {
        if let User::Stmt(at) = user {
            Some(at as usize)
        } else {
            None
        }
    })
}
