//! Keeping the overlay through edits that change only what statements read. Every definition and phi is then as it was.

use tac_ir::{Effect, Op, Stmt};

use super::Ssa;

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

    /// Reads the operands of a reachable statement anew. Fails if one has a value that nothing saw before.
    pub(crate) fn reread(&mut self, at: usize, stmt: &Stmt) -> Option<()> {
        let first = self.uses.len() as u32;
        for arg in &stmt.args {
            let value = arg.var().map_or(Some(None), |var| {
                self.value_at(var, self.before(at)).map(Some)
            })?;
            self.uses.push(value);
        }
        self.spans[at] = (first, self.uses.len() as u32);
        self.cells[at] = self.cells[at].filter(|_| !stmt.op.is_operator());
        Some(())
    }
}
