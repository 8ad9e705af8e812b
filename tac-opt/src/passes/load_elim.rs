//! Load and store elimination: keep the traffic with memory to what is needed.
//!
//! ```text
//! a[i] = 0
//! a[i] = v            a[i] = v
//! b[i] = 3      =>    b[i] = 3
//! x = a[i]            x = v
//! ```
//!
//! A load is redundant if every path has loaded or stored its cell, and nothing since may have changed that. A store
//! is dead if it changes nothing, or if nothing can read it before the next. A pointer that is known to be `&x` gives
//! way to `x`, which may then need no address at all.

use tac_flow::{Facts, Object, Overlap};
use tac_ir::{Edits, Kind, Op, Operand, Stmt, Var};

use crate::overwritten::{Touch, is_overwritten};
use crate::redundancy::Redundancy;
use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    if !facts.proc.code.iter().any(|stmt| stmt.cell().is_some()) {
        return;
    }
    // Naming a cell changes what is in memory, so the rest waits for the next run.
    if name_cells(facts, settings, edits) {
        return;
    }
    let mut redundancy = Redundancy::new(facts, settings);
    redundancy.eliminate(edits, |stmt| stmt.op == Op::Load);
    for (at, _) in facts.statements().filter(|(_, stmt)| stmt.op == Op::Store) {
        if !settings.local && changes_nothing(facts, at) {
            edits
                .change(at, || {
                    format!("{} holds that value already", words::expression(facts, at))
                })
                .delete(at);
        } else if is_dead(facts, settings, at) {
            edits
                .change(at, || {
                    format!(
                        "nothing reads this value of {}",
                        words::expression(facts, at)
                    )
                })
                .delete(at);
        }
    }
    redundancy.finish(edits);
}

/// Replaces `*p` by what `p` points to, wherever `p = &…` still describes that. Says whether there was any.
fn name_cells(facts: &Facts, settings: &Settings, edits: &mut Edits) -> bool {
    let mut any = false;
    for (at, stmt) in facts.statements().filter(|(_, stmt)| {
        stmt.cell().is_some_and(|cell| cell.len() == 1) && !facts.is_volatile(stmt)
    }) {
        let Some((from, new)) =
            named(facts, at, stmt).filter(|&(from, _)| settings.sees(facts, from, at))
        else {
            continue;
        };
        let reason = || {
            format!(
                "{} is {} from {}",
                words::operand(facts, stmt.args[0]),
                words::expression(facts, from),
                words::line(facts, from)
            )
        };
        edits.change(at, reason).replace(at, new);
        any = true;
    }
    any
}

fn named(facts: &Facts, at: usize, stmt: &Stmt) -> Option<(usize, Stmt)> {
    let ssa = facts.ssa();
    let from = ssa.assigned_at(ssa.uses(at)[0]?)?;
    let address = Some(&facts.proc.code[from])
        .filter(|address| address.op == Op::Addr && !facts.is_volatile(address))?;
    let is_scalar = |var: Var| facts.proc.vars[var].kind == Kind::Scalar;
    let new = match (&address.args[..], stmt.dest) {
        (&[Operand::Var(var)], Some(dest)) if is_scalar(var) && !facts.escapes().is_bound(var) => {
            Stmt::copy(dest, var)
        }
        (&[Operand::Var(var)], None) if is_scalar(var) && !facts.escapes().is_bound(var) => {
            Stmt::copy(var, stmt.args[1])
        }
        (cell @ [_, _, ..], dest) if facts.header.target().has_subscripts => {
            ssa.uses(from)
                .iter()
                .flatten()
                .all(|&operand| ssa.holds(operand, ssa.before(at)))
                .then_some(())?;
            Stmt::new(stmt.op, dest, cell.iter().chain(&stmt.args[1..]).copied())
        }
        _ => return None,
    };
    Some((from, new))
}

fn changes_nothing(facts: &Facts, at: usize) -> bool {
    let numbering = facts.numbering();
    numbering
        .computes(at)
        .is_some_and(|after| numbering.overwritten(facts, at) == Some(numbering.contents(after)))
}

fn is_dead(facts: &Facts, settings: &Settings, at: usize) -> bool {
    let numbering = facts.numbering();
    let Some(cell) = numbering.access(at) else {
        return false;
    };
    let live_out = if let Object::Named(var) = cell.object {
        facts.escapes().is_live_out(var)
    } else {
        true
    };
    is_overwritten(facts, settings, at, live_out, |later| {
        let is_same = |other| numbering.overlap(facts, cell, other) == Overlap::Always;
        match facts.proc.code[later].op {
            _ if numbering.may_read(facts, later, cell) => Touch::MayRead,
            // A store that changes nothing is about to go too.
            Op::Store
                if numbering.access(later).is_some_and(is_same)
                    && !changes_nothing(facts, later) =>
            {
                Touch::Overwrites
            }
            _ => Touch::Nothing,
        }
    })
}
