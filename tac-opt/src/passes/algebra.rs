//! Algebraic simplification: apply identities such as `x + 0 = x`, and `(a + b) - b = a` across two statements.
//!
//! The rules are those of `tac-peep`. Where that sees only a window, the SSA overlay here finds the statement behind
//! an operand wherever it is.

use tac_flow::Facts;
use tac_ir::{Edits, Var};
use tac_peep::{Family, Origins};

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    apply(Family::Algebra, facts, settings, edits);
}

/// Tries a family of rules on every statement.
pub(crate) fn apply(family: Family, facts: &Facts, settings: &Settings, edits: &mut Edits) {
    for (at, _) in facts
        .statements()
        .filter(|(_, stmt)| !facts.is_volatile(stmt))
    {
        tac_peep::simplify(
            family,
            facts.header,
            facts.proc,
            at,
            &Place {
                facts,
                settings,
                at,
            },
            edits,
        );
    }
}

struct Place<'a> {
    facts: &'a Facts<'a>,
    settings: &'a Settings,
    at: usize,
}

impl Origins for Place<'_> {
    fn defined_by(&self, var: Var) -> Option<usize> {
        let Self {
            facts,
            settings,
            at,
        } = *self;
        let (ssa, index) = (
            facts.ssa(),
            facts.proc.code[at]
                .args
                .iter()
                .position(|arg| arg.var() == Some(var)),
        );
        let value = index.map_or_else(
            || ssa.value_at(var, ssa.before(at)),
            |index| ssa.uses(at)[index],
        )?;
        ssa.assigned_at(value)
            .filter(|&from| settings.sees(facts, from, at))
    }

    fn is_intact(&self, from: usize) -> bool {
        let (facts, ssa) = (self.facts, self.facts.ssa());
        ssa.uses(from)
            .iter()
            .flatten()
            .all(|&operand| ssa.holds(operand, ssa.before(self.at)))
            && !facts.is_volatile(&facts.proc.code[from])
    }
}
