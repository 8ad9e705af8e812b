//! Coalescing, or backward copy propagation: give a copy's source and destination one name, so that the copy goes.
//!
//! ```text
//! t1 = i + 1                 i = i + 1
//! a[t1] = 0            =>    a[i] = 0
//! i = t1
//! ```
//!
//! What is renamed is a *web*: the values of one variable that meet at joins. It may take another variable's name if
//! that holds nothing different while the web is live. The user's names are kept before those of temporaries, and
//! copies in inner loops come first.

mod ranges;

use std::cmp::Reverse;

use ranges::Ranges;
use tac_flow::{Facts, User, Val};
use tac_ir::{ChangeId, Edits, Kind, Op, Var, is_temporary};

use super::copy_prop::copied;
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (ssa, code) = (facts.ssa(), &facts.proc.code);
    let mut copies: Vec<_> = facts
        .statements()
        .filter_map(|(at, _)| Some((at, copied(facts, at)?, ssa.def_at(at)?)))
        .collect();
    if copies.is_empty() {
        return;
    }
    copies.sort_by_key(|&(at, ..)| Reverse(facts.loops().nesting(facts.cfg().block_of(at))));
    let (mut ranges, mut removed) = (Ranges::new(facts), vec![None; code.len()]);
    for (at, source, dest) in copies {
        let is_local = |value: Val| {
            !settings.local
                || ssa
                    .assigned_at(value)
                    .is_some_and(|from| settings.sees(facts, from, at))
                    && stays_in_block(facts, value)
        };
        if is_passed_on(facts, at, source) {
            removed[at] = Some(Removal {
                is_merged: true,
                change: edits
                    .change(at, || reason(facts, source, dest))
                    .delete(at)
                    .id(),
            });
        } else if is_local(source) && may_rename(facts, source) && may_rename(facts, dest) {
            let is_scratch = |value| is_temporary(facts.proc.vars.name(ranges.name(value)));
            let (one, other) = if is_scratch(dest) && !is_scratch(source) && !settings.local {
                (dest, source)
            } else {
                (source, dest)
            };
            if ranges.merge(one, other) || !settings.local && ranges.merge(other, one) {
                let change = edits
                    .change(at, || reason(facts, source, dest))
                    .delete(at)
                    .id();
                ranges.blame(dest, change);
                removed[at] = Some(Removal {
                    is_merged: false,
                    change,
                });
            }
        }
    }
    rename(facts, edits, &mut ranges, &removed);
}

#[derive(Clone, Copy)]
struct Removal {
    /// The statement above takes over its destination.
    is_merged: bool,
    change: ChangeId,
}

/// The common case, which needs no ranges: a value is computed only to be copied by the next statement.
fn is_passed_on(facts: &Facts, at: usize, source: Val) -> bool {
    let is_above = |from: usize| {
        from + 1 == at
            && facts.precedes(from, at)
            && facts.cfg().block_of(from) == facts.cfg().block_of(at)
    };
    let computes = |from: usize| {
        facts.proc.code[from].op != Op::Copy && !facts.is_volatile(&facts.proc.code[from])
    };
    facts
        .ssa()
        .assigned_at(source)
        .is_some_and(|from| is_above(from) && computes(from))
        && may_rename(facts, source)
        && facts.users()[source] == [User::Stmt(at as u32)]
}

fn may_rename(facts: &Facts, value: Val) -> bool {
    facts.ssa().var(value).is_some_and(|var| {
        facts.escapes().is_private(var) && facts.proc.vars[var].kind == Kind::Scalar
    })
}

fn stays_in_block(facts: &Facts, value: Val) -> bool {
    let is_here = |user: &User| matches!(*user, User::Stmt(at) if facts.cfg().block_of(at as usize) == facts.ssa().block(value));
    facts.users()[value].iter().all(is_here)
}

fn reason(facts: &Facts, source: Val, dest: Val) -> String {
    let [source, dest] = [source, dest].map(|value| {
        facts
            .ssa()
            .var(value)
            .map_or(String::new(), |var| words::operand(facts, var))
    });
    format!("{source} and {dest} can be one variable here")
}

fn rename(facts: &Facts, edits: &mut Edits, ranges: &mut Ranges, removed: &[Option<Removal>]) {
    let ssa = facts.ssa();
    for (at, stmt) in facts.statements().filter(|&(at, _)| removed[at].is_none()) {
        let merged = removed
            .get(at + 1)
            .copied()
            .flatten()
            .filter(|next| next.is_merged);
        let result = ssa.def_at(at + usize::from(merged.is_some()));
        let renamed = |value: Option<Val>| ranges.renamed(value?);
        let change = ssa
            .uses(at)
            .iter()
            .chain([&result])
            .find_map(|&value| renamed(value))
            .map(|(_, change)| change);
        if let Some(change) = merged.map(|next| next.change).or(change) {
            let mut new = stmt.clone();
            let old: Option<Var> = result.and_then(|value| ssa.var(value)).or(stmt.dest);
            new.dest = renamed(result).map(|(var, _)| var).or(old);
            for (arg, &value) in new.args.iter_mut().zip(ssa.uses(at)) {
                *arg = renamed(value).map_or(*arg, |(var, _)| var.into());
            }
            edits.resume(change).replace(at, new);
        }
    }
}
