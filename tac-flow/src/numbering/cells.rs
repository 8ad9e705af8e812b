//! Aliases: whether two cells may be one, by their objects and the numbers of their addresses.
//!
//! A load is numbered by its address and the last write that may reach its cell. So two loads are equal if nothing
//! between them may change that cell, and a load that follows a store to its cell is the value that was stored.

use smallvec::SmallVec;
use tac_ir::{Effect, Kind, Op, Type};

use super::{Expr, Making, Num, Numbering, Table};
use crate::{Def, Facts, Object, Val};

/// How many writes the search from one load steps over.
const WRITES: u32 = 64;

/// The cell that a load or a store touches.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// The number of its address.
    pub address: Option<Num>,
    /// What it is part of.
    pub object: Object,
    /// The type of its contents, if that is known.
    pub ty: Option<Type>,
}

/// How two cells are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// They are two.
    Never,
    /// They may be one.
    Maybe,
    /// They are one.
    Always,
}

/// The number of the address that a statement's first operands make.
pub(super) fn address(
    table: &mut impl Table,
    facts: &Facts,
    at: usize,
    operands: usize,
) -> Option<Num> {
    let mut address = table.operand(facts, at, 0)?;
    for index in 1..operands {
        let mut subscript = table.operand(facts, at, index)?;
        if facts
            .proc
            .type_of(facts.proc.code[at].args[index])
            .is_float()
        {
            subscript = table.apply(Op::Convert, false, Type::INT, subscript, subscript)?;
        }
        address = table.apply(
            if index == 1 { Op::Add } else { Op::Addr },
            false,
            Type::INT,
            address,
            subscript,
        )?;
    }
    Some(address)
}

fn access(table: &mut impl Table, facts: &Facts, at: usize) -> Access {
    if let Some(known) = table.numbering().access(at) {
        return known;
    }
    let (proc, stmt) = (facts.proc, &facts.proc.code[at]);
    let cell = stmt.cell().expect("a load or a store");
    let object = match cell[0].var() {
        Some(array) if proc.vars[array].kind == Kind::Array => Object::Named(array),
        _ if facts.is_volatile(stmt) => Object::Unknown,
        _ => facts
            .objects()
            .of_sum(facts, at, &cell[..cell.len().min(2)]),
    };
    let ty = match object {
        Object::Named(var) => Some(proc.vars[var].ty),
        _ if facts.header.meaning().has_typed_pointers => proc.type_of(cell[0]).pointee(),
        _ => facts.effects.memory_is_integral().then_some(Type::INT),
    };
    Access {
        address: address(table, facts, at, cell.len()).filter(|_| !facts.is_volatile(stmt)),
        object,
        ty,
    }
}

/// Steps back from a version of the cells over every write that leaves one cell alone.
pub(super) fn last_write(
    table: &mut impl Table,
    facts: &Facts,
    mut cells: Val,
    cell: Access,
) -> Val {
    let (ssa, mut steps) = (facts.ssa(), WRITES);
    let born = cell
        .address
        .and_then(|address| table.numbering().born(address))
        .map(|born| ssa.since(born));
    loop {
        let earlier = match ssa.def(cells) {
            // Round a loop, an address is comparable with those of other iterations only if it stays the same.
            Def::Phi(block) if born < Some(ssa.since(cells)) => {
                let above = facts
                    .dominators()
                    .idom(block)
                    .and_then(|idom| ssa.version(cells, ssa.end_of(idom)));
                above.filter(|&above| {
                    leaves_alone_since(table, facts, (cells, above), cell, &mut steps)
                })
            }
            _ => step_over(table, facts, cells, cell, &mut steps),
        };
        match earlier {
            Some(earlier) => cells = earlier,
            None => return cells,
        }
    }
}

/// Whether no write on any way from one version to a phi may change a cell.
fn leaves_alone_since(
    table: &mut impl Table,
    facts: &Facts,
    (phi, above): (Val, Val),
    cell: Access,
    steps: &mut u32,
) -> bool {
    let ssa = facts.ssa();
    let (mut seen, mut next) = (SmallVec::<[Val; 16]>::from_slice(&[above, phi]), 1);
    while let Some(&cells) = seen.get(next) {
        next += 1;
        let mut reach = |earlier: Option<Val>| {
            earlier.map(|earlier| seen.extend((!seen.contains(&earlier)).then_some(earlier)))
        };
        let passed = match ssa.def(cells) {
            Def::Phi(_) => ssa.args(cells).try_for_each(|(_, arg)| {
                *steps = steps.checked_sub(1)?;
                reach(arg)
            }),
            _ => reach(step_over(table, facts, cells, cell, steps)),
        };
        if passed.is_none() {
            return false;
        }
    }
    true
}

/// The version before a write, if that leaves the cell alone.
fn step_over(
    table: &mut impl Table,
    facts: &Facts,
    cells: Val,
    cell: Access,
    steps: &mut u32,
) -> Option<Val> {
    *steps = steps.checked_sub(1)?;
    let Def::Effect(at) = facts.ssa().def(cells) else {
        return None;
    };
    if may_write(table, facts, at as usize, cell) {
        None
    } else {
        facts.ssa().previous(cells)
    }
}

fn may_write(table: &mut impl Table, facts: &Facts, at: usize, cell: Access) -> bool {
    let (stmt, escapes) = (&facts.proc.code[at], facts.escapes());
    let assigned = stmt.dest.filter(|&dest| escapes.in_memory(dest));
    assigned.is_some_and(|dest| Object::of(facts, dest).may_be(cell.object, facts))
        || facts
            .effects
            .hidden(facts.proc, stmt)
            .is_some_and(|hidden| match cell.object {
                Object::Named(var) if !escapes.in_memory(var) => escapes
                    .global(var)
                    .is_some_and(|global| hidden.writes.contains(global)),
                _ => hidden.writes_memory,
            })
        || stmt.op == Op::Store && {
            let other = access(table, facts, at);
            table.numbering().overlap(facts, cell, other) != Overlap::Never
        }
}

impl Numbering {
    pub(super) fn number_load(&mut self, facts: &Facts, at: usize, ty: Type) -> Option<Num> {
        let cell = access(&mut Making(self, facts.ssa()), facts, at);
        self.accesses.insert(at as u32, cell);
        let table = &mut Making(self, facts.ssa());
        let cells = last_write(table, facts, facts.ssa().cells_at(at)?, cell);
        table.number(Expr::Load {
            ty,
            cells,
            address: cell.address?,
        })
    }

    pub(super) fn number_store(&mut self, facts: &Facts, at: usize) -> Option<()> {
        let (ssa, args) = (facts.ssa(), &facts.proc.code[at].args);
        let cell = access(&mut Making(self, ssa), facts, at);
        self.accesses.insert(at as u32, cell);
        let ty = cell
            .ty
            .filter(|&ty| ty == facts.proc.type_of(args[args.len() - 1]))?;
        let table = &mut Making(self, ssa);
        let value = table.operand(facts, at, args.len() - 1)?;
        let cells = ssa.version(ssa.cells_at(at)?, ssa.after(at))?;
        let contents = table.number(Expr::Load {
            ty,
            cells,
            address: cell.address?,
        })?;
        self.stored.insert(contents, value);
        self.computes[at] = Some(contents);
        Some(())
    }

    /// What is in a cell: the value that was stored there, if that is known.
    pub fn contents(&self, load: Num) -> Num {
        self.stored.get(&load).copied().unwrap_or(load)
    }

    /// What is in a store's cell just before it, if that has a number.
    pub fn overwritten(&self, facts: &Facts, at: usize) -> Option<Num> {
        let (cell, mut table) = (self.access(at)?, self);
        let cells = last_write(&mut table, facts, facts.ssa().cells_at(at)?, cell);
        Some(self.contents(table.number(Expr::Load {
            ty: cell.ty?,
            cells,
            address: cell.address?,
        })?))
    }

    /// The cell of a reachable load or store, unless the statement is volatile.
    pub fn access(&self, at: usize) -> Option<Access> {
        self.accesses.get(&(at as u32)).copied()
    }

    /// The last write that may reach the cell of a load.
    pub fn last_write(&self, at: usize) -> Option<Val> {
        if let Expr::Load { cells, .. } = self.expr(self.computes(at)?)? {
            Some(cells)
        } else {
            None
        }
    }

    /// How two cells are related, where the leaves of their addresses have not changed in between.
    pub fn overlap(&self, facts: &Facts, one: Access, other: Access) -> Overlap {
        let is_typed = facts.header.meaning().has_typed_pointers;
        match one.address.zip(other.address) {
            Some((one, other)) if one == other => Overlap::Always,
            _ if !one.object.may_be(other.object, facts) => Overlap::Never,
            _ if is_typed
                && one
                    .ty
                    .zip(other.ty)
                    .is_some_and(|(one, other)| one != other) =>
            {
                Overlap::Never
            }
            Some((one, other)) if self.differ(one, other) => Overlap::Never,
            _ => Overlap::Maybe,
        }
    }

    /// Whether two addresses are a constant apart, in any subscript.
    fn differ(&self, mut one: Num, mut other: Num) -> bool {
        let apart = |one, other| one != other && self.split(one).0 == self.split(other).0;
        while let (
            Some(Expr::Apply {
                op: Op::Addr,
                left,
                right,
                ..
            }),
            Some(Expr::Apply {
                op: Op::Addr,
                left: rest,
                right: last,
                ..
            }),
        ) = (self.expr(one), self.expr(other))
        {
            if apart(right, last) {
                return true;
            }
            (one, other) = (left, rest);
        }
        apart(one, other)
    }

    /// Whether a statement may change a cell.
    pub fn may_write(&self, facts: &Facts, at: usize, cell: Access) -> bool {
        may_write(&mut &*self, facts, at, cell)
    }

    /// Whether a statement may read a cell.
    pub fn may_read(&self, facts: &Facts, at: usize, cell: Access) -> bool {
        let (stmt, escapes) = (&facts.proc.code[at], facts.escapes());
        let is_scalar =
            |var: &_| facts.proc.vars[*var].kind != Kind::Array && escapes.in_memory(*var);
        stmt.uses()
            .filter(is_scalar)
            .any(|var| Object::of(facts, var).may_be(cell.object, facts))
            || facts
                .effects
                .hidden(facts.proc, stmt)
                .is_some_and(|hidden| match cell.object {
                    Object::Named(var) if !escapes.in_memory(var) => escapes
                        .global(var)
                        .is_some_and(|global| hidden.reads.contains(global)),
                    _ => hidden.reads_memory,
                })
            || stmt.op.effect() == Effect::Reads
                && self.overlap(facts, cell, access(&mut &*self, facts, at)) != Overlap::Never
    }
}
