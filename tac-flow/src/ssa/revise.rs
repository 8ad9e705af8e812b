//! Keeping the overlay through edits that change only what statements read. Every definition and phi is then as it was.

use tac_ir::{Effect, Op, Stmt};

use super::Ssa;
use crate::Facts;

impl Ssa {
    /// Whether a new statement writes just what the old one did.
    pub(crate) fn survives(old: &Stmt, new: &Stmt) -> bool {
        let only_computes = |stmt: &Stmt| stmt.op.is_operator() || stmt.op == Op::Branch;
        let is_alike = match old.op.effect() {
            _ if only_computes(new) => only_computes(old) || old.op == Op::Load,
            Effect::Calls => old.callee() == new.callee() && old.roles() == new.roles(),
            Effect::Io | Effect::Control => old.op == new.op,
            _ => old.op == new.op && old.args.first() == new.args.first(),
        };
        is_alike && old.dest == new.dest && old.auto.is_none() && new.auto.is_none()
    }

    /// Looks up the operands of these statements anew. Returns false if one has a value that the overlay never
    /// recorded, and then the overlay is of no more use.
    pub(crate) fn reread(&mut self, facts: &Facts, edited: &[usize]) -> bool {
        for &at in edited {
            if !facts.dominators().is_reachable(facts.cfg().block_of(at)) {
                continue;
            }
            let stmt = &facts.proc.code[at];
            let first = self.uses.len() as u32;
            for arg in &stmt.args {
                let Some(var) = arg.var() else {
                    self.uses.push(None);
                    continue;
                };
                let Some(value) = self.value_at(var, self.before(at)) else {
                    return false;
                };
                self.uses.push(Some(value));
            }
            self.spans[at] = (first, self.uses.len() as u32);
            // A load that has become a copy reads no cell.
            if stmt.op.is_operator() {
                self.cells[at] = None;
            }
        }
        true
    }
}
