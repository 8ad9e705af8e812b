//! A long procedure in parts, each of which the passes take for a procedure of its own.
//!
//! ```text
//!     x = a * b                   x = a * b           x is live at its end
//!     if x > 0 goto L1            if x > 0 goto L1
//!     x = 0               =>      x = 0
//! L1: y = x + 1               L1:
//!     print y                 ─────────────────────
//!                                 y = x + 1           x holds anything
//!                                 print y
//! ```
//!
//! A pass then runs again only on the parts that have changed, and its analyses are small enough for the processor's
//! cache. A part goes on to the next by running off its end, and to any other by a jump to a label that it lacks.
//!
//! `cuts` chooses the parts, `split` makes them, and `join` puts them together again. [`tac_flow::Surroundings`] tells
//! the analyses of a part about the others.

mod cuts;
mod join;
mod split;

use tac_ir::{Label, Operand, Proc, Stmt, Text, Var};

pub(super) use self::cuts::is_long;
pub(super) use self::split::split;

/// One part, and what the names that it started with are in the whole procedure.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) proc: Proc,
    vars: Vec<Var>,
    labels: Vec<Label>,
    /// The labels of the whole that other parts come in by.
    entries: Vec<Label>,
}

/// Carries the names of statements from the tables of one procedure to those of another.
trait Translation {
    fn var(&mut self, var: Var) -> Var;
    fn label(&mut self, label: Label) -> Label;
    fn text(&mut self, text: Text) -> Text;

    fn statement(&mut self, outer: &mut Stmt) {
        outer.visit_mut(&mut |stmt| {
            self.operands(&mut stmt.args);
            stmt.dest = stmt.dest.map(|dest| self.var(dest));
            stmt.target = stmt.target.map(|label| self.label(label));
            stmt.otherwise = stmt.otherwise.map(|label| self.label(label));
            for thunk in stmt.thunks_mut() {
                self.operands(&mut thunk.result);
            }
        });
    }

    fn operands(&mut self, operands: &mut [Operand]) {
        for operand in operands {
            match operand {
                Operand::Var(var) => *var = self.var(*var),
                Operand::Text(text) => *text = self.text(*text),
                _ => {}
            }
        }
    }
}
