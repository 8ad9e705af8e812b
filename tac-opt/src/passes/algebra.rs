//! Algebraic simplification: apply identities such as `x + 0 = x`, and `(a + b) - b = a` across two statements.
//!
//! ```text
//! t1 = a + b           t1 = a + b
//! x = t1 - b     =>    x = a
//! ```
//!
//! The rules and their safety conditions are those of `tac-peep`. Where that sees only a window, the SSA overlay here
//! finds the statement behind an operand wherever it is.

use tac_flow::Facts;
use tac_ir::{Edits, Var};
use tac_peep::{Family, Origins};

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    apply(Family::Algebra, facts, settings, edits);
}

/// Tries a family of rules on every statement.
pub(crate) fn apply(family: Family, facts: &Facts, settings: &Settings, edits: &mut Edits) {
    for (at, _) in facts.statements() {
        let origins = SsaOrigins {
            facts,
            settings,
            at,
        };
        tac_peep::simplify(family, facts.header, facts.proc, at, &origins, edits);
    }
}

/// Where the variables came from, for the statement at a position.
struct SsaOrigins<'a> {
    facts: &'a Facts<'a>,
    settings: &'a Settings,
    at: usize,
}

impl Origins for SsaOrigins<'_> {
    fn defined_by(&self, var: Var) -> Option<usize> {
        let ssa = self.facts.ssa();
        let args = &self.facts.proc.code[self.at].args;
        // The statement's own operands need no search.
        let value = match args.iter().position(|arg| arg.var() == Some(var)) {
            Some(index) => ssa.uses(self.at)[index]?,
            None => ssa.value_at(var, ssa.before(self.at))?,
        };
        let from = ssa.assigned_at(value)?;
        // `--local` carries nothing from one block to another.
        if !self.settings.sees(self.facts, from, self.at) {
            return None;
        }
        Some(from)
    }

    fn is_intact(&self, from: usize) -> bool {
        let ssa = self.facts.ssa();
        let here = ssa.before(self.at);
        ssa.uses(from)
            .iter()
            .flatten()
            .all(|&operand| ssa.holds(operand, here))
    }
}
