//! Copy propagation: after `x = y`, use `y` for `x` wherever neither has changed.
//!
//! ```text
//! b = a               b = a
//! c = b         =>    c = a
//! d = c + 1           d = a + 1
//! ```
//!
//! The copies stay, and `dce` removes those that nothing uses any more. Copies of constants are left to `const-prop`.

use tac_flow::{Facts, Val};
use tac_ir::{Edits, EntityRef, Kind, Op, Operand, Role, Stmt};

use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let ssa = facts.ssa();
    // For each value that is a copy: the earliest in its chain of copies that was still there, and its own source.
    let mut sources: Vec<Option<[Val; 2]>> = vec![None; ssa.count()];
    for &block in facts.dominators().preorder() {
        for phi in ssa.phis(block).filter(|_| !settings.local) {
            sources[phi.index()] = common_source(facts, phi).map(|source| [source; 2]);
        }
        for at in facts
            .cfg()
            .range(block)
            .filter(|&at| !facts.is_volatile(&facts.proc.code[at]))
        {
            let (stmt, mut new) = (&facts.proc.code[at], None::<Stmt>);
            let mut first = ssa.uses(at).first().copied().flatten();
            for (index, &value) in ssa.uses(at).iter().enumerate() {
                let Some((value, chain)) =
                    value.and_then(|value| Some((value, sources[value.index()]?)))
                else {
                    continue;
                };
                if ssa
                    .assigned_at(value)
                    .is_some_and(|copy| !settings.sees(facts, copy, at))
                {
                    continue;
                }
                match chain
                    .into_iter()
                    .find(|&source| ssa.holds(source, ssa.before(at)))
                {
                    Some(source) if fits(facts, stmt, index, source) => {
                        new.get_or_insert_with(|| stmt.clone()).args[index] = name(facts, source);
                        first = if index == 0 { Some(source) } else { first };
                    }
                    Some(_) => {}
                    None => edits.held_back(at, || near_miss(facts, at, value, chain[1])),
                }
            }
            if let Some((value, (own, earliest))) = ssa.def_at(at).zip(copied(facts, at).zip(first))
            {
                sources[value.index()] = Some([earliest, own]);
            }
            if let Some(new) = new.filter(|new| new.args != stmt.args) {
                edits
                    .change(at, || reason(facts, stmt, &new))
                    .replace(at, new.clone());
            }
        }
    }
}

/// The value that a statement copies, if it is a copy of a variable.
#[inline]
pub(crate) fn copied(facts: &Facts, at: usize) -> Option<Val> {
    let stmt = &facts.proc.code[at];
    if stmt.op == Op::Copy && !facts.is_volatile(stmt) {
        facts.ssa().uses(at)[0]
    } else {
        None
    }
}

/// If every path to a join copies one variable, and keeps it, then the joined value is a copy of that too.
fn common_source(facts: &Facts, phi: Val) -> Option<Val> {
    let (ssa, mut common) = (facts.ssa(), None);
    for (pred, arg) in ssa.args(phi) {
        let source = copied(facts, ssa.assigned_at(arg?)?)
            .filter(|&source| ssa.holds(source, ssa.end_of(pred)))?;
        (*common.get_or_insert(ssa.var(source)) == ssa.var(source)).then_some(())?;
    }
    ssa.value_at(common??, ssa.since(phi))
        .filter(|&source| source != phi)
}

fn name(facts: &Facts, value: Val) -> Operand {
    facts
        .ssa()
        .var(value)
        .expect("a value that was copied has a variable")
        .into()
}

/// `&x` needs `x` itself, and a listing cannot write `*a` of an array.
fn fits(facts: &Facts, stmt: &Stmt, index: usize, source: Val) -> bool {
    let is_array = || {
        name(facts, source)
            .var()
            .is_some_and(|var| facts.proc.vars[var].kind == Kind::Array)
    };
    match stmt.roles()[index] {
        Role::Value => true,
        Role::Base => stmt.cell().is_some_and(|cell| cell.len() > 1) || !is_array(),
        Role::Location => false,
    }
}

fn reason(facts: &Facts, old: &Stmt, new: &Stmt) -> String {
    let replaced = old
        .args
        .iter()
        .zip(&new.args)
        .filter(|(old, new)| old != new);
    let mut phrases: Vec<_> = replaced
        .map(|(&old, &new)| {
            format!(
                "{} is a copy of {}",
                words::operand(facts, old),
                words::operand(facts, new)
            )
        })
        .collect();
    phrases.dedup();
    phrases.join(" and ")
}

fn near_miss(facts: &Facts, at: usize, copy: Val, source: Val) -> String {
    let (ssa, what) = (facts.ssa(), words::operand(facts, name(facts, source)));
    let now = ssa.version(source, ssa.before(at));
    let why = now.map_or_else(
        || format!("{what} may change on the way"),
        |now| words::changed(facts, &what, now),
    );
    format!(
        "{} was a copy of {what}, but {why}",
        words::operand(facts, name(facts, copy))
    )
}
