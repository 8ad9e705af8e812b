//! Scalar replacement of aggregates: turn the cells of a small object into variables.
//!
//! ```text
//! a[0] = x                    t1 = x
//! a[1] = y              =>    t2 = y
//! z = a[0]                    z = t1
//! ```
//!
//! The object is a procedure's own array, or what one `alloc` makes. Every address into it has to be a constant away
//! from its start, and go nowhere but to loads, stores and `free`.

use std::collections::BTreeMap;

use tac_flow::{Facts, User, Val};
use tac_ir::{Edits, Kind, Op, Operand, Scope, Stmt, Type};

use crate::settings::Settings;
use crate::words;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    let (proc, header) = (facts.proc, facts.header);
    // The cells of main's arrays are input, and a variable cannot stand for that.
    let arrays = proc
        .vars
        .iter()
        .filter(|&var| (proc.vars[var].kind, proc.vars[var].scope) == (Kind::Array, Scope::Local));
    for array in arrays.filter(|_| !(proc.is_main() && header.meaning().main_is_top_level)) {
        replace(facts, edits, facts.ssa().entry(array), proc.vars[array].ty);
    }
    for (at, stmt) in proc
        .code
        .iter()
        .enumerate()
        .filter(|(_, stmt)| stmt.op == Op::Alloc && header.meaning().has_typed_pointers)
    {
        if let Some((start, ty)) = facts
            .ssa()
            .def_at(at)
            .zip(stmt.dest.and_then(|dest| proc.vars[dest].ty.pointee()))
        {
            replace(facts, edits, start, ty);
        }
    }
}

/// What is done with the addresses into an object.
#[derive(Default)]
struct Uses {
    /// The loads and stores of each cell.
    cells: BTreeMap<i64, Vec<usize>>,
    /// The statements that make the addresses, or free the object.
    rest: Vec<usize>,
}

fn replace(facts: &Facts, edits: &mut Edits, start: Val, ty: Type) -> Option<()> {
    let Uses { cells, mut rest } = uses(facts, start)?;
    rest.extend(facts.ssa().assigned_at(start));
    let (first, name) = (
        *cells.values().flatten().chain(&rest).min()?,
        facts.ssa().var(start)?,
    );
    let change = edits
        .change(first, || {
            format!(
                "every cell of {} is known by a constant",
                words::operand(facts, name)
            )
        })
        .id();
    for accesses in cells.values() {
        let cell = edits.temporary(ty);
        for &at in accesses {
            let stmt = &facts.proc.code[at];
            let new = stmt.dest.map_or_else(
                || Stmt::copy(cell, stmt.args[stmt.args.len() - 1]),
                |dest| Stmt::copy(dest, cell),
            );
            edits.resume(change).replace(at, new.at_line(stmt.line));
        }
    }
    rest.into_iter()
        .for_each(|at| _ = edits.resume(change).delete(at));
    Some(())
}

/// Follows the addresses that are made from the start of an object. It fails if one goes anywhere else.
fn uses(facts: &Facts, start: Val) -> Option<Uses> {
    let (ssa, mut uses, mut pending) = (facts.ssa(), Uses::default(), vec![(start, 0i64)]);
    // A thunk may mention an array without its being an operand.
    if facts.effects.passes_by_name() {
        return None;
    }
    while let Some((address, offset)) = pending.pop() {
        for &user in &facts.users()[address] {
            let User::Stmt(at) = user else { return None };
            let (at, stmt) = (at as usize, &facts.proc.code[at as usize]);
            let (cell, others) = (stmt.cell().unwrap_or(&stmt.args), &ssa.uses(at)[1..]);
            let distance = match (stmt.op, cell) {
                (Op::Add, &[Operand::Int(distance), _]) => distance,
                _ if others.contains(&Some(address)) => return None,
                (Op::Copy | Op::Addr | Op::Load | Op::Store | Op::Free, [_]) => 0,
                (Op::Add | Op::Addr | Op::Load | Op::Store, &[_, Operand::Int(distance)]) => {
                    distance
                }
                (Op::Sub, &[_, Operand::Int(distance)]) => distance.wrapping_neg(),
                _ => return None,
            };
            facts.header.target().exact(offset.wrapping_add(distance))?;
            if stmt.cell().is_some() {
                uses.cells
                    .entry(offset.wrapping_add(distance))
                    .or_default()
                    .push(at);
                continue;
            }
            if let Some(dest) = stmt.dest {
                (facts.escapes().is_private(dest) && !facts.proc.vars[dest].ty.is_float())
                    .then_some(())?;
                pending.push((ssa.def_at(at)?, offset.wrapping_add(distance)));
            }
            uses.rest.push(at);
        }
    }
    Some(uses)
}
