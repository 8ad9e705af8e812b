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
use tac_ir::{ChangeId, Edits, Op, is_temporary};

use super::copy_prop::copied;
use crate::settings::Settings;
use crate::variables::is_private_scalar;
use crate::words;

/// A copy of one variable to another.
#[derive(Clone, Copy)]
struct Move {
    at: usize,
    source: Val,
    dest: Val,
}

/// A copy that has been removed.
#[derive(Clone, Copy)]
struct Removal {
    /// The statement above takes over its destination.
    is_absorbed: bool,
    change: ChangeId,
}

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let copies = copies_innermost_first(facts);
    if copies.is_empty() {
        return;
    }
    let mut ranges = Ranges::new(facts);
    let mut removals = vec![None; facts.proc.code.len()];
    for copy in copies {
        let is_absorbed = can_be_absorbed(facts, copy);
        if !is_absorbed && !merge_webs(facts, settings, &mut ranges, copy) {
            continue;
        }
        let change = edits
            .change(copy.at, || reason(facts, copy))
            .delete(copy.at)
            .id();
        if !is_absorbed {
            ranges.explain(copy.dest, change);
        }
        removals[copy.at] = Some(Removal {
            is_absorbed,
            change,
        });
    }
    if removals.iter().any(Option::is_some) {
        rename(facts, edits, &ranges, &removals);
    }
}

fn copies_innermost_first(facts: &Facts) -> Vec<Move> {
    let mut copies = Vec::new();
    for (at, _) in facts.statements() {
        if let Some(source) = copied(facts, at)
            && let Some(dest) = facts.ssa().def_at(at)
        {
            copies.push(Move { at, source, dest });
        }
    }
    copies.sort_by_key(|copy| Reverse(facts.loops().nesting(facts.cfg().block_of(copy.at))));
    copies
}

/// The common case, which needs no live ranges: in `t = a + b; x = t`, `t` is computed only to be copied.
fn can_be_absorbed(facts: &Facts, Move { at, source, .. }: Move) -> bool {
    let Some(from) = facts.ssa().assigned_at(source) else {
        return false;
    };
    let cfg = facts.cfg();
    let is_just_above = from + 1 == at && cfg.block_of(from) == cfg.block_of(at);
    if !is_just_above || !facts.precedes(from, at) {
        return false;
    }
    // A copy above may be removed itself.
    let above = &facts.proc.code[from];
    if above.op == Op::Copy || facts.is_volatile(above) {
        return false;
    }
    may_rename(facts, source) && facts.users()[source] == [User::Stmt(at as u32)]
}

/// Gives the webs at both ends of a copy one name, and says whether it could.
fn merge_webs(facts: &Facts, settings: &Settings, ranges: &mut Ranges, copy: Move) -> bool {
    let Move { source, dest, .. } = copy;
    if !may_rename(facts, source) || !may_rename(facts, dest) {
        return false;
    }
    if settings.local {
        return source_stays_in_block(facts, settings, copy) && ranges.merge(source, dest);
    }
    let is_in_temporary = |value| is_temporary(facts.proc.vars.name(ranges.name(value)));
    // Try first to keep the user's name.
    let (first, second) = if is_in_temporary(dest) && !is_in_temporary(source) {
        (dest, source)
    } else {
        (source, dest)
    };
    ranges.merge(first, second) || ranges.merge(second, first)
}

/// A callee or a pointer would go on looking for a value under its old name.
fn may_rename(facts: &Facts, value: Val) -> bool {
    facts
        .ssa()
        .var(value)
        .is_some_and(|var| is_private_scalar(facts, var))
}

/// Whether a copy's source is assigned in the copy's block, and used only there.
fn source_stays_in_block(facts: &Facts, settings: &Settings, copy: Move) -> bool {
    let Some(from) = facts.ssa().assigned_at(copy.source) else {
        return false;
    };
    let block = facts.cfg().block_of(from);
    let is_in_block = |user: &User| match *user {
        User::Stmt(at) => facts.cfg().block_of(at as usize) == block,
        User::Phi(..) | User::Exit => false,
    };
    settings.sees(facts, from, copy.at) && facts.users()[copy.source].iter().all(is_in_block)
}

/// Writes the new names into the statements that stay.
fn rename(facts: &Facts, edits: &mut Edits, ranges: &Ranges, removals: &[Option<Removal>]) {
    let ssa = facts.ssa();
    for (at, stmt) in facts.statements() {
        if removals[at].is_some() {
            continue;
        }
        let (result, change) = match removals.get(at + 1) {
            Some(Some(copy)) if copy.is_absorbed => (ssa.def_at(at + 1), Some(copy.change)),
            _ => (ssa.def_at(at), None),
        };
        let mut values = ssa.uses(at).iter().chain([&result]).flatten();
        let change = change.or_else(|| values.find_map(|&value| ranges.renaming(value)));
        let Some(change) = change else { continue };

        let mut new = stmt.clone();
        if let Some(result) = result {
            new.dest = Some(ranges.name(result));
        }
        for (arg, &value) in new.args.iter_mut().zip(ssa.uses(at)) {
            if let Some(value) = value
                && ranges.renaming(value).is_some()
            {
                *arg = ranges.name(value).into();
            }
        }
        edits.resume(change).replace(at, new);
    }
}

fn reason(facts: &Facts, copy: Move) -> String {
    let name = |value| {
        let var = facts.ssa().var(value).expect("a copy joins two variables");
        words::operand(facts, var)
    };
    format!(
        "{} and {} can be one variable here",
        name(copy.source),
        name(copy.dest)
    )
}
