//! Algebraic simplification: apply identities such as `x + 0 = x`, and `(a + b) - b = a` across two statements.
//!
//! The rules are those of `tac-peep`. Where that sees only a window, the SSA overlay here finds the statement behind
//! an operand wherever it is.

use tac_flow::Facts;
use tac_ir::{Edits, Var};
use tac_peep::Family;

use crate::settings::Settings;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    apply(Family::Algebra, facts, settings, edits);
}

/// Tries a family of rules on every statement.
pub(crate) fn apply(family: Family, facts: &Facts, settings: &Settings, edits: &mut Edits) {
    for (at, _) in facts.statements().filter(|(_, stmt)| !facts.is_volatile(stmt)) {
        let defined_by = |var: Var| {
            let (ssa, index) = (facts.ssa(), facts.proc.code[at].args.iter().position(|arg| arg.var() == Some(var)));
            let value = index.map_or_else(|| ssa.value_at(var, ssa.before(at)), |index| ssa.uses(at)[index])?;
            let from = ssa.assigned_at(value).filter(|&from| settings.sees(facts, from, at))?;
            let is_intact = ssa.uses(from).iter().flatten().all(|&operand| ssa.holds(operand, ssa.before(at)));
            (is_intact && !facts.is_volatile(&facts.proc.code[from])).then_some(from)
        };
        tac_peep::simplify(family, facts.header, facts.proc, at, &defined_by, edits);
    }
}
