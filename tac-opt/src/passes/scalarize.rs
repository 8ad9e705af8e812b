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
    // A thunk may mention an array without its being an operand.
    if facts.effects.passes_by_name() {
        return;
    }
    for (start, cell_type) in objects(facts) {
        if let Some(uses) = constant_uses(facts, start) {
            replace(facts, edits, start, cell_type, uses);
        }
    }
}

/// The objects that a procedure makes: the address of each, and the type of its cells.
fn objects(facts: &Facts) -> Vec<(Val, Type)> {
    let proc = facts.proc;
    let meaning = facts.header.meaning();
    let mut objects = Vec::new();
    // The cells of the top level's arrays are input, and a new variable cannot stand for that.
    let is_top_level = proc.is_main() && meaning.main_is_top_level;
    if !is_top_level {
        for var in proc.vars.iter() {
            let info = &proc.vars[var];
            if info.kind == Kind::Array && info.scope == Scope::Local {
                objects.push((facts.ssa().entry(var), info.ty));
            }
        }
    }
    if meaning.has_typed_pointers {
        for (at, stmt) in proc.code.iter().enumerate() {
            if stmt.op == Op::Alloc {
                let cell_type = stmt.dest.and_then(|dest| proc.vars[dest].ty.pointee());
                if let Some(object) = facts.ssa().def_at(at).zip(cell_type) {
                    objects.push(object);
                }
            }
        }
    }
    objects
}

/// What is done with the addresses into an object.
#[derive(Default)]
struct Uses {
    /// For each offset, the loads and stores of that cell.
    accesses: BTreeMap<i64, Vec<usize>>,
    /// The statements that make the object or its addresses, or free it.
    bookkeeping: Vec<usize>,
}

/// Follows the addresses that are made from the start of an object. It fails if one goes anywhere else.
fn constant_uses(facts: &Facts, start: Val) -> Option<Uses> {
    let ssa = facts.ssa();
    let mut uses = Uses::default();
    let mut pending = vec![(start, 0)];
    while let Some((address, base_offset)) = pending.pop() {
        for &user in &facts.users()[address] {
            // At a join, the address may be that of another cell.
            let User::Stmt(at) = user else { return None };
            let at = at as usize;
            let stmt = &facts.proc.code[at];
            let offset = Type::INT.sum(base_offset, displacement(facts, at, address)?);
            // Where the dialect's integers are narrower, two such offsets may be one.
            let offset = facts.header.target().exact(offset)?;
            if stmt.cell().is_some() {
                uses.accesses.entry(offset).or_default().push(at);
                continue;
            }
            if let Some(dest) = stmt.dest {
                // A callee may follow a global, and a float is no longer an address.
                if !facts.escapes().is_private(dest) || facts.proc.vars[dest].ty.is_float() {
                    return None;
                }
                pending.push((ssa.def_at(at)?, offset));
            }
            uses.bookkeeping.push(at);
        }
    }
    uses.bookkeeping.extend(ssa.assigned_at(start));
    Some(uses)
}

/// The constant that a statement adds to an address, if all it does is to move it, follow it or free it.
fn displacement(facts: &Facts, at: usize, address: Val) -> Option<i64> {
    let stmt = &facts.proc.code[at];
    let operands = stmt.cell().unwrap_or(&stmt.args);
    if let (Op::Add, &[Operand::Int(distance), _]) = (stmt.op, operands) {
        return Some(distance);
    }
    // `*q = p` lets the address escape.
    if facts.ssa().uses(at)[1..].contains(&Some(address)) {
        return None;
    }
    match (stmt.op, operands) {
        (Op::Copy | Op::Addr | Op::Load | Op::Store | Op::Free, [_]) => Some(0),
        (Op::Add | Op::Addr | Op::Load | Op::Store, &[_, Operand::Int(distance)]) => Some(distance),
        (Op::Sub, &[_, Operand::Int(distance)]) => Some(stmt.ty.negation(distance)),
        _ => None,
    }
}

/// Gives each cell a temporary, and removes the object.
fn replace(facts: &Facts, edits: &mut Edits, start: Val, cell_type: Type, uses: Uses) {
    let positions = uses.accesses.values().flatten().chain(&uses.bookkeeping);
    let Some((&first, object)) = positions.min().zip(facts.ssa().var(start)) else {
        return;
    };
    let reason = || {
        format!(
            "every cell of {} is known by a constant",
            words::operand(facts, object)
        )
    };
    let change = edits.change(first, reason).id();
    for accesses in uses.accesses.values() {
        let cell = edits.temporary(cell_type);
        for &at in accesses {
            let stmt = &facts.proc.code[at];
            let copy = match stmt.dest {
                Some(dest) => Stmt::copy(dest, cell),
                None => Stmt::copy(cell, stmt.args[stmt.args.len() - 1]),
            };
            edits.resume(change).replace(at, copy.at_line(stmt.line));
        }
    }
    for at in uses.bookkeeping {
        edits.resume(change).delete(at);
    }
}
