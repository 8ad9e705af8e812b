//! Counted loops: every iteration tests a counter against a bound that never changes.

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Op, Stmt, Test};

use super::{Affine, Counter};
use crate::duplicate::{Ending, Spot};
use crate::edge_insertions::{exits, latches};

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
        let relation = if stmt.op == Op::Branch {
            stmt.test.relation.unwrap_or(Op::Ne)
        } else {
            stmt.op
        };
        let comparison = Self { at, relation }.negated_if(stmt.test.negated);
        (relation.is_relation() && !stmt.ty.is_float() && !facts.is_volatile(stmt))
            .then_some(comparison)
    }

    /// The comparison that decides a branch, perhaps by way of a variable that the same loop sets.
    fn behind(facts: &Facts, l: Loop, branch: usize) -> Option<Self> {
        let (mut at, mut negated) = (branch, facts.proc.code[branch].test.negated);
        while let [Some(value)] = *facts.ssa().uses(at) {
            let Some(above) = facts.ssa().assigned_at(value) else {
                break;
            };
            match facts.proc.code[above].op {
                _ if super::is_invariant(facts, l, value) => break,
                op if op.is_relation() => return Some(Self::at(facts, above)?.negated_if(negated)),
                op @ (Op::Not | Op::Copy) => (at, negated) = (above, negated != (op == Op::Not)),
                _ => break,
            }
        }
        Self::at(facts, branch)
    }

    fn negated_if(self, negated: bool) -> Self {
        Self {
            relation: self
                .relation
                .negation(tac_ir::Type::INT)
                .filter(|_| negated)
                .unwrap_or(self.relation),
            ..self
        }
    }

    pub(crate) fn side(&self, facts: &Facts, index: usize) -> Option<Affine> {
        let is_written = index < facts.proc.code[self.at].args.len();
        if is_written {
            Affine::of_operand(facts, self.at, index)
        } else {
            Some(0.into())
        }
    }
}

/// A loop that goes on while `counter + offset relation bound`, where `counter` is the value at the header.
#[derive(Clone, Debug)]
pub(crate) struct Counted {
    pub(crate) l: Loop,
    /// The position of the branch, and whether it stays in the loop by jumping.
    pub(crate) test: usize,
    pub(crate) jumps_to_stay: bool,
    /// The position of the comparison, which may be the branch itself.
    pub(crate) compares: usize,
    pub(crate) counter: Counter,
    pub(crate) offset: i64,
    /// `!=`, or an ordering that the counter moves against.
    pub(crate) relation: Op,
    pub(crate) bound: Affine,
}

impl Counted {
    pub(crate) fn of(facts: &Facts, l: Loop) -> Option<Self> {
        let (loops, dominators) = (facts.loops(), facts.dominators());
        let latches = latches(facts, l);
        let on_every_trip =
            std::iter::successors(latches.clone().next(), |&block| dominators.idom(block))
                .take_while(|&block| loops.contains(l, block))
                .filter(|&block| loops.innermost(block) == Some(l))
                .filter(|&block| {
                    facts
                        .cfg()
                        .succs(block)
                        .iter()
                        .any(|&succ| !loops.contains(l, succ))
                })
                .filter(|&block| {
                    latches
                        .clone()
                        .all(|latch| dominators.dominates(block, latch))
                });
        // Of several such tests, one for inequality is the likeliest to be a `break`.
        let all = on_every_trip
            .take(8)
            .filter_map(|block| Self::tested_in(facts, l, block));
        all.min_by_key(|counted| {
            (
                counted.relation == Op::Ne,
                counted.bound.as_constant().is_none(),
            )
        })
    }

    fn tested_in(facts: &Facts, l: Loop, block: Block) -> Option<Self> {
        let (taken, _) = facts.cfg().ways(facts.proc, block)?;
        let (test, jumps_to_stay) = (
            facts.cfg().range(block).end - 1,
            facts.loops().contains(l, taken),
        );
        let comparison = Comparison::behind(facts, l, test)?.negated_if(!jumps_to_stay);
        let side = |index| Some(comparison.side(facts, index)?.within(facts, l));
        let (left, right) = (side(0)?, side(1)?);
        let (moving, relation, bound) = match right.is_invariant(facts, l) {
            true => (left, comparison.relation, right),
            false => (right, comparison.relation.mirror()?, left),
        };
        let counter = Counter::of(facts, l, moving.values().next()?)?;
        let offset = moving.plus(-1, &counter.phi.into()).as_constant()?;
        let toward = if counter.step > 0 {
            [Op::Lt, Op::Le, Op::Ne]
        } else {
            [Op::Gt, Op::Ge, Op::Ne]
        };
        let counted = Self {
            l,
            test,
            jumps_to_stay,
            compares: comparison.at,
            counter,
            offset,
            relation,
            bound,
        };
        (toward.contains(&relation) && counted.bound.is_invariant(facts, l)).then_some(counted)
    }

    /// What the first test compares with the bound.
    pub(crate) fn first(&self, facts: &Facts) -> Option<Affine> {
        Some(
            Affine::from(self.counter.start?)
                .expanded(facts)
                .plus(1, &self.offset.into()),
        )
    }

    /// How many tests stay in the loop before one leaves it, if that is a constant and the counter does not wrap.
    pub(crate) fn passes(&self, facts: &Facts) -> Option<u64> {
        let (first, bound) = (
            self.first(facts)?.as_constant()?,
            self.bound.clone().expanded(facts).as_constant()?,
        );
        let target = facts.header.target();
        let (first, bound) = (target.exact(first)?, target.exact(bound)?);
        let step = i128::from(self.counter.step);
        let distance = (i128::from(bound) - i128::from(first)) * step.signum();
        let passes = match self.relation {
            Op::Ne => (distance >= 0 && distance % step == 0).then_some(distance / step.abs())?,
            Op::Lt | Op::Gt => (distance + step.abs() - 1).div_euclid(step.abs()).max(0),
            _ => (distance.div_euclid(step.abs()) + 1).max(0),
        };
        target.exact(i64::try_from(i128::from(first) + passes * step).ok()?)?;
        u64::try_from(passes).ok()
    }

    /// Whether the test is sure to fail at last. With `i <= n` it never does if `n` is the greatest integer, and with
    /// `i != n` it may have to wrap first, which no run lives to see.
    pub(crate) fn ends(&self, facts: &Facts) -> bool {
        let meets_bound = self.counter.step.abs() == 1 && matches!(self.relation, Op::Lt | Op::Gt);
        meets_bound || facts.header.assume.no_overflow || self.passes(facts).is_some()
    }

    /// The way out by the test, if the loop has no other.
    pub(crate) fn only_exit(&self, facts: &Facts) -> Option<(Block, Block)> {
        let mut exits = exits(facts, self.l);
        exits.next().filter(|_| exits.next().is_none())
    }

    /// The blocks that an iteration runs up to the test, and those after it. Each part starts with its first block.
    pub(crate) fn halves(&self, facts: &Facts) -> [Vec<Block>; 2] {
        let (test, (blocks, _)) = (
            facts.cfg().block_of(self.test),
            crate::duplicate::from_header(facts, self.l),
        );
        let (after, before) = blocks
            .into_iter()
            .partition(|&block| block != test && facts.dominators().dominates(test, block));
        [before, after]
    }

    /// An ending of one of the loop's blocks, with the test decided.
    pub(crate) fn decide(&self, ending: Ending, stays: bool) -> Ending {
        ending.decided(|at| (at == self.test).then_some(stays == self.jumps_to_stay))
    }

    /// Where the test goes to stay in the loop, or to leave it.
    pub(crate) fn way(&self, facts: &Facts, stays: bool) -> Spot {
        match self.decide(Ending::of(facts, facts.cfg().block_of(self.test)), stays) {
            Ending::Goes(spot) => spot,
            _ => unreachable!("a decided test goes one way"),
        }
    }

    /// A branch that jumps if `left relation right`.
    pub(crate) fn branch(
        relation: Op,
        operands: [tac_ir::Operand; 2],
        target: tac_ir::Label,
    ) -> Stmt {
        Stmt::branch(
            Test {
                relation: Some(relation),
                negated: false,
            },
            operands,
            target,
        )
    }
}
