//! The peephole itself: the few statements that are sure to have run just before a given one.

use tac_flow::{Effects, Exposure};
use tac_ir::{Header, Proc, Stmt, Var};

/// How many statements a rule may look back over.
pub(crate) const SIZE: usize = 16;

/// A procedure, as the window rules see it.
pub(crate) struct Window<'a> {
    pub header: &'a Header,
    pub proc: &'a Proc,
    pub effects: &'a Effects,
    pub exposure: &'a Exposure,
    jumps_to: Vec<Entries>,
}

/// The jumps that go to a position.
#[derive(Clone, Copy, PartialEq)]
enum Entries {
    None,
    One(u32),
    Many,
}

impl<'a> Window<'a> {
    pub(crate) fn new(header: &'a Header, proc: &'a Proc, effects: &'a Effects, exposure: &'a Exposure) -> Self {
        let mut jumps_to = vec![Entries::None; proc.code.len() + 1];
        for (at, stmt) in proc.code.iter().enumerate() {
            for to in stmt.labels().filter_map(|label| proc.labels.position(label)) {
                jumps_to[to] = if jumps_to[to] == Entries::None { Entries::One(at as u32) } else { Entries::Many };
            }
        }
        Self { header, proc, effects, exposure, jumps_to }
    }

    /// Whether some jump goes to a position.
    pub(crate) fn is_target(&self, at: usize) -> bool {
        self.jumps_to[at] != Entries::None
    }

    /// The statement from which alone control comes to a position.
    pub(crate) fn only_way_in(&self, at: usize) -> Option<usize> {
        let above = at.checked_sub(1)?;
        match (self.proc.code[above].falls_through(), self.jumps_to[at]) {
            (true, Entries::None) => Some(above),
            (false, Entries::One(jump)) => Some(jump as usize),
            _ => None,
        }
    }

    /// The positions above one, nearest first, as far as the nearest label that is jumped to.
    pub(crate) fn above(&self, at: usize) -> impl Iterator<Item = usize> {
        let leads_on = |&above: &usize| !self.is_target(above + 1) && self.proc.code[above].falls_through();
        (at.saturating_sub(SIZE)..at).rev().take_while(leads_on)
    }

    /// Whether a statement may change a variable, by name or in any other way.
    pub(crate) fn changes(&self, stmt: &Stmt, var: Var) -> bool {
        stmt.defs().any(|def| def == var)
            || (!self.exposure.is_private(var) && self.exposure.may_write(self.effects, self.proc, stmt, var))
    }

    /// The statement in the window that computed a variable, if its operands have not changed since.
    pub(crate) fn defined_by(&self, at: usize, var: Var) -> Option<usize> {
        let code = &self.proc.code;
        let def = self.above(at).find(|&above| self.changes(&code[above], var))?;
        let is_kept = |operand| !code[def..at].iter().any(|stmt| self.changes(stmt, operand));
        (code[def].dest == Some(var) && code[def].uses().all(is_kept)).then_some(def)
    }
}
