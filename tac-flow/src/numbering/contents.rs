//! What a cell holds although no store has put it there.
//!
//! ```text
//! p = alloc 2
//! x = p[1]            0, as every cell of a new object is
//! t = addressof T
//! m = t[1]            the second procedure of the table, which nothing can change
//! ```

use tac_ir::{Name, Op, Operand, Type, Value};

use super::table::Expr;
use super::{Access, Num, Numbering};
use crate::{Def, Facts, Object, Val};

/// A value that a statement can spell out.
#[derive(Clone, Copy, Debug)]
pub enum Known<'a> {
    /// The 0 that a cell of a new object starts with, which the `alloc` at this position made.
    Zero(Operand, usize),
    /// The address of the procedure of this name, from a table.
    Procedure(&'a Name),
}

/// What `addressof` gives for a name.
pub(super) fn symbol(facts: &Facts, name: &str) -> Option<Expr> {
    if let Some(proc) = facts.effects.calls().find(name) {
        return Some(Expr::Procedure(proc as u32));
    }
    let mut tables = facts.header.tables.iter();
    let index = tables.position(|table| table.name == name)?;
    Some(Expr::Table(index as u32))
}

impl Numbering {
    /// What the load at a position gives, if its cell is still as it was made.
    pub fn known_contents<'a>(&self, facts: &Facts<'a>, at: usize) -> Option<Known<'a>> {
        let Expr::Load { ty, cells, .. } = self.expr(self.computes(at)?)? else {
            return None;
        };
        self.known(facts, self.access(at)?, cells, ty)
    }

    /// What a load of a type finds in a cell that is still as it was made. `cells` is its last write.
    pub(super) fn first_contents(
        &self,
        facts: &Facts,
        cell: Access,
        cells: Val,
        ty: Type,
    ) -> Option<Expr> {
        match self.known(facts, cell, cells, ty)? {
            Known::Zero(zero, _) => Some(Expr::Constant(zero)),
            Known::Procedure(name) => symbol(facts, name),
        }
    }

    fn known<'a>(
        &self,
        facts: &Facts<'a>,
        cell: Access,
        cells: Val,
        ty: Type,
    ) -> Option<Known<'a>> {
        let (base, offset) = self.split(cell.address?);
        if let Some(Expr::Table(index)) = self.expr(base?) {
            let name = facts.header.tables[index as usize].at(offset)?;
            return (!ty.is_float()).then_some(Known::Procedure(name));
        }
        let Def::Effect(at) = facts.ssa().def(cells) else {
            return None;
        };
        let at = at as usize;
        if facts.proc.code[at].op != Op::Alloc || !self.is_made_by(facts, at, cell) {
            return None;
        }
        // In `p + d`, `d` may be the distance to another object.
        let is_sum = matches!(self.expr(base?), Some(Expr::Apply(_)));
        if is_sum && cell.object == Object::Unknown {
            return None;
        }
        Some(Known::Zero(Value::Int(0).constant(ty.arithmetic())?, at))
    }

    /// Whether a cell is in the object that the `alloc` at a position made when it last ran, and so starts at 0.
    pub(super) fn is_made_by(&self, facts: &Facts, at: usize, cell: Access) -> bool {
        if facts.header.meaning().memory_is_checked {
            return false;
        }
        let (Some(start), Some(address)) = (facts.ssa().def_at(at), cell.address) else {
            return false;
        };
        let start: Num = self.of(start);
        let Some(base) = self.split(address).0 else {
            return false;
        };
        match self.expr(base) {
            Some(Expr::Apply(sum)) if sum.op == Op::Add => sum.left == start || sum.right == start,
            _ => base == start,
        }
    }
}
