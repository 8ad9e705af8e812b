//! Taking an invariant term to the other side of `==` or `!=`.
//!
//! ```text
//!                              t2 = n - a
//! L1: t1 = a + v         =>
//!     if t1 == n goto L2   L1: if v == t2 goto L2
//! ```
//!
//! Both sides wrap alike, so they are equal exactly when they were. That does not hold for `<`, nor for floats.

use tac_dom::Loop;
use tac_ir::{Edits, Op, Stmt};

use super::Regrouping;
use crate::edge_insertions::EdgeInsertions;
use crate::passes::licm::invariants::Invariants;

/// Whether a statement, which may be a branch, tests two integers for equality.
pub(crate) fn is_equality(stmt: &Stmt) -> bool {
    let relation = stmt.test.relation.unwrap_or(stmt.op);
    matches!(relation, Op::Eq | Op::Ne) && !stmt.ty.is_float()
}

impl Regrouping<'_> {
    /// Hoists the invariant part of a sum that is only tested for equality with an invariant.
    pub(in crate::passes::licm) fn regroup_equality(
        &mut self,
        edits: &mut Edits,
        invariants: &Invariants,
        preheaders: &mut EdgeInsertions,
        at: usize,
        inner: Loop,
    ) {
        let facts = self.facts;
        let Some(chain) = self.chain_to_regroup(invariants, at, inner) else {
            return;
        };
        // A string or a typed pointer can be compared, but not subtracted from.
        let ty = facts.proc.code[at].ty;
        let terms = [chain.varying, chain.first, chain.second];
        if terms.iter().any(|term| !term.has_type(facts, ty)) {
            return;
        }

        let term = invariants.operand_in_preheader(chain.first.at, chain.first.index);
        let other_side = invariants.operand_in_preheader(at, chain.second.index);
        let bound = edits.temporary(ty);
        let hoisted = if chain.varying.inverted {
            // `a - v == n`
            Stmt::binary(bound, term, Op::Sub, other_side)
        } else if chain.first.inverted {
            // `v - a == n`
            Stmt::binary(bound, other_side, Op::Add, term)
        } else {
            Stmt::binary(bound, other_side, Op::Sub, term)
        };
        let varying = chain.varying.operand(facts);
        let mut test = facts.proc.code[at].clone();
        test.args = [varying, bound.into()].into();
        let change = edits
            .change(at, || chain.reason(facts))
            .delete(chain.part)
            .id();
        preheaders.replace(edits, at, change, test);
        preheaders.before_loop(facts, chain.lp, change, hoisted);
    }
}
