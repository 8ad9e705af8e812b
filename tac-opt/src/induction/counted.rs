//! Counted loops: every iteration tests a counter against a bound that never changes.
//!
//! ```text
//!     i = 0
//! L1: i = i + 2             counter i, step 2, offset 2, relation <, bound 10
//!     if i < 10 goto L1     The test stays in the loop 4 times, so the body runs 5 times.
//! ```

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Label, Op, Operand, Stmt, Test, Var};

use super::affine::{Affine, exact};
use super::basic::Counter;
use crate::duplicate::{Ending, Spot, from_header};
use crate::loop_parts::{
    Edge, dominates_latches, exits, is_exiting, is_invariant, is_used_outside, latches, only,
};

/// How many exit tests of one loop are looked at.
const MAX_TESTS: usize = 8;

/// Two integers compared, by a branch or by an assignment. A branch on one operand compares it with zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub(crate) at: usize,
    /// What holds if the branch jumps, or if the assignment gives 1.
    pub(crate) relation: Op,
}

impl Comparison {
    pub(crate) fn at(facts: &Facts, at: usize) -> Option<Self> {
        let stmt = &facts.proc.code[at];
        let relation = match stmt.op {
            Op::Branch => stmt.test.relation.unwrap_or(Op::Ne),
            op => op,
        };
        if !relation.is_relation() || stmt.ty.is_float() || facts.is_volatile(stmt) {
            return None;
        }
        Self { at, relation }.negated_if(facts, stmt.test.negated)
    }

    /// The comparison that decides a branch, perhaps through variables of the same loop: `t = i < n; if t goto L1`.
    fn deciding(facts: &Facts, lp: Loop, branch: usize) -> Option<Self> {
        let mut at = branch;
        let mut negated = facts.proc.code[branch].test.negated;
        while let [Some(value)] = *facts.ssa().uses(at) {
            let Some(definition) = facts.ssa().assigned_at(value) else {
                break;
            };
            if is_invariant(facts, lp, value) {
                break;
            }
            match facts.proc.code[definition].op {
                op if op.is_relation() => {
                    return Self::at(facts, definition)?.negated_if(facts, negated);
                }
                Op::Not => negated = !negated,
                Op::Copy => {}
                _ => break,
            }
            at = definition;
        }
        Self::at(facts, branch)
    }

    fn negated_if(mut self, facts: &Facts, negated: bool) -> Option<Self> {
        if negated {
            self.relation = self.relation.negation(facts.proc.code[self.at].ty)?;
        }
        Some(self)
    }

    /// Its left side (0) or its right side (1).
    pub(crate) fn side(&self, facts: &Facts, index: usize) -> Option<Affine> {
        let stmt = &facts.proc.code[self.at];
        if index < stmt.args.len() {
            Affine::of_operand(facts, self.at, index)
        } else {
            Some(Affine::of_constant(stmt.ty, 0))
        }
    }
}

/// A loop that goes on while `counter + offset relation bound`, where `counter` is the value at the header.
#[derive(Clone, Debug)]
pub(crate) struct Counted {
    pub(crate) lp: Loop,
    /// The position of the branch.
    pub(crate) test: usize,
    /// Whether the branch stays in the loop by jumping, and not by falling through.
    pub(crate) jumps_to_stay: bool,
    /// The position of the comparison, which may be the branch itself.
    pub(crate) comparison: usize,
    pub(crate) counter: Counter,
    pub(crate) offset: i64,
    /// `!=`, or an ordering that the counter's steps will make false.
    pub(crate) relation: Op,
    pub(crate) bound: Affine,
}

impl Counted {
    pub(crate) fn of(facts: &Facts, lp: Loop) -> Option<Self> {
        let loops = facts.loops();
        let latch = latches(facts, lp).next();
        // The test has to run exactly once in each iteration.
        if loops.has_irreducible_cycle(lp) {
            return None;
        }
        let exiting = std::iter::successors(latch, |&block| facts.dominators().idom(block))
            .take_while(|&block| loops.contains(lp, block))
            .filter(|&block| loops.innermost(block) == Some(lp))
            .filter(|&block| is_exiting(facts, lp, block))
            .filter(|&block| dominates_latches(facts, lp, block));
        let candidates = exiting
            .take(MAX_TESTS)
            .filter_map(|block| Self::tested_in(facts, lp, block));
        // Of several such tests, one for inequality is the likeliest to be a `break`. A constant bound says the most.
        candidates.min_by_key(|counted| {
            (
                counted.relation == Op::Ne,
                counted.bound.as_constant().is_none(),
            )
        })
    }

    fn tested_in(facts: &Facts, lp: Loop, block: Block) -> Option<Self> {
        let (taken, _) = facts.cfg().ways(facts.proc, block)?;
        let test = facts.cfg().range(block).end - 1;
        let jumps_to_stay = facts.loops().contains(lp, taken);
        let stays_if = Comparison::deciding(facts, lp, test)?.negated_if(facts, !jumps_to_stay)?;

        let mut varying = stays_if.side(facts, 0)?.within(facts, lp);
        let mut bound = stays_if.side(facts, 1)?.within(facts, lp);
        let mut relation = stays_if.relation;
        if !bound.is_invariant(facts, lp) {
            std::mem::swap(&mut varying, &mut bound);
            relation = relation.mirror()?;
        }
        let counter = Counter::of(facts, lp, varying.values().next()?)?;
        let offset = varying
            .minus(&Affine::of_value(facts, counter.phi))
            .as_constant()?;
        let nears_bound = match relation {
            Op::Lt | Op::Le => counter.step > 0,
            Op::Gt | Op::Ge => counter.step < 0,
            _ => relation == Op::Ne,
        };
        if !nears_bound || !bound.is_invariant(facts, lp) {
            return None;
        }
        Some(Self {
            lp,
            test,
            jumps_to_stay,
            comparison: stays_if.at,
            counter,
            offset,
            relation,
            bound,
        })
    }

    /// What the first test compares with the bound.
    pub(crate) fn first_tested(&self, facts: &Facts) -> Option<Affine> {
        Some(
            self.counter
                .expanded_start(facts)?
                .plus_constant(self.offset),
        )
    }

    /// How often the test stays in the loop before it leaves, if that is a constant and the counter does not wrap.
    /// The body of a loop that is tested at its bottom runs once more than this.
    pub(crate) fn trip_count(&self, facts: &Facts) -> Option<u64> {
        let exact = |integer| exact(facts, self.counter.ty, integer);
        let first = i128::from(exact(self.first_tested(facts)?.as_constant()?)?);
        let bound = i128::from(exact(self.bound.clone().expanded(facts).as_constant()?)?);
        let step = i128::from(self.counter.step);
        let distance = (bound - first) * step.signum();
        let stride = step.abs();
        let trips = match self.relation {
            // The counter starts beyond the bound, or steps over it.
            Op::Ne if distance < 0 || distance % stride != 0 => return None,
            Op::Ne => distance / stride,
            Op::Lt | Op::Gt => (distance + stride - 1).div_euclid(stride).max(0),
            _ => (distance.div_euclid(stride) + 1).max(0),
        };
        let last_tested = i64::try_from(first + trips * step).ok()?;
        exact(last_tested)?;
        u64::try_from(trips).ok()
    }

    /// Whether the test is sure to leave at last. With `i <= n` it never does if `n` is the greatest integer, and with
    /// `i != n` the counter may have to wrap first, which takes longer than any run.
    pub(crate) fn terminates(&self, facts: &Facts) -> bool {
        let meets_bound = self.counter.step.abs() == 1 && matches!(self.relation, Op::Lt | Op::Gt);
        meets_bound || facts.header.assume.no_overflow || self.trip_count(facts).is_some()
    }

    /// The most times that the test can stay in the loop, if it [`terminates`](Self::terminates): the counter has to
    /// meet its bound before the end of its type.
    pub(crate) fn most_trips(&self, facts: &Facts) -> Option<u64> {
        if let Some(trips) = self.trip_count(facts) {
            return Some(trips);
        }
        if !self.terminates(facts) {
            return None;
        }
        let Counter { ty, step, .. } = self.counter;
        let (mut from, mut to) = ty.integers().into_inner();
        if step < 0 {
            std::mem::swap(&mut from, &mut to);
        }
        let first = self
            .first_tested(facts)
            .and_then(|first| first.as_constant());
        let first = first
            .and_then(|first| exact(facts, ty, first))
            .unwrap_or(from);
        Some(first.abs_diff(to) / step.unsigned_abs())
    }

    /// The way out by the test, if the loop has no other.
    pub(crate) fn only_exit(&self, facts: &Facts) -> Option<Edge> {
        only(exits(facts, self.lp))
    }

    /// Whether anything may read what a variable holds when control leaves by the test.
    pub(crate) fn is_live_after(&self, facts: &Facts, var: Var) -> bool {
        let last = facts.ssa().value_at(var, facts.ssa().before(self.test));
        !facts.escapes().is_private(var)
            || last.is_some_and(|last| is_used_outside(facts, self.lp, last))
    }

    /// The blocks that an iteration runs up to the test, and those after it. Each half starts with its first block.
    pub(crate) fn halves(&self, facts: &Facts) -> [Vec<Block>; 2] {
        let test = facts.cfg().block_of(self.test);
        let is_after = |&block: &Block| block != test && facts.dominators().dominates(test, block);
        let (after, before) = from_header(facts, self.lp).into_iter().partition(is_after);
        [before, after]
    }

    /// An ending of one of the loop's blocks, given that the test stays in the loop.
    pub(crate) fn staying(&self, ending: Ending) -> Ending {
        ending.with_outcome(self.test, self.jumps_to_stay)
    }

    /// An ending of one of the loop's blocks, given that the test leaves the loop.
    pub(crate) fn leaving(&self, ending: Ending) -> Ending {
        ending.with_outcome(self.test, !self.jumps_to_stay)
    }

    /// Where the test goes to stay in the loop, and where to leave it.
    pub(crate) fn ways(&self, facts: &Facts) -> (Spot, Spot) {
        let Ending::Branches(_, taken, not_taken) =
            Ending::of(facts, facts.cfg().block_of(self.test))
        else {
            unreachable!("the test is a branch");
        };
        if self.jumps_to_stay {
            (taken, not_taken)
        } else {
            (not_taken, taken)
        }
    }
}

/// `if left relation right goto target`
pub(crate) fn branch_if(relation: Op, operands: [Operand; 2], target: Label) -> Stmt {
    let test = Test {
        relation: Some(relation),
        negated: false,
    };
    Stmt::branch(test, operands, target)
}
