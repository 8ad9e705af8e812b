//! What the branches on the way to a place have shown about each value.
//!
//! ```text
//! t1 = i < 0
//! t2 = i >= n
//! t3 = t1 | t2
//! if t3 goto L1       on the way on, i >= 0, i < n and n > i
//! ```

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use tac_blocks::{Block, Lists};
use tac_ir::{EntityRef, Op, Type};

use super::{Place, Term};
use crate::numbering::Expr;
use crate::{Facts, Num, Val};

/// How many parts of one compound condition are looked into.
const MOST_PARTS: usize = 12;
/// How many of the nearest bounds on a value are used, and how many that do not apply are stepped over to find them.
const MOST_USED: usize = 12;
const MOST_SKIPPED: usize = 64;

/// `subject relation other` holds.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    subject: Num,
    pub(super) relation: Op,
    pub(super) other: Term,
    /// A value that has the number of the other side, if one is known.
    pub(super) other_value: Option<Val>,
}

/// A bound that holds in a block, and in all that this dominates.
struct Scoped {
    bound: Bound,
    block: Block,
    /// The nearest bound on the same subject that holds there too.
    outer: Option<usize>,
}

pub(super) struct Bounds<'a> {
    facts: Facts<'a>,
    /// For each block, those on the edges out of it, each with the block that it leads to.
    on_edges: Lists<Block, (Block, Bound)>,
    /// For each subject, its bounds in the order of a walk down the dominator tree.
    in_blocks: FxHashMap<Num, Vec<Scoped>>,
    /// For each number, whether any test bounds it. Most have none, and need no search.
    is_subject: Vec<bool>,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(facts: &Facts<'a>) -> Self {
        let mut on_edges = Vec::with_capacity(2 * facts.cfg().size());
        let mut is_subject = vec![false; facts.numbering().count()];
        for &block in facts.dominators().preorder() {
            let Some((taken, not_taken)) = facts.cfg().ways(facts.proc, block) else {
                continue;
            };
            // `if a < b goto L1; L1:` gets there either way.
            if taken == not_taken {
                continue;
            }
            let at = facts.cfg().range(block).end - 1;
            let negated = facts.proc.code[at].test.negated;
            for (to, holds) in [(taken, !negated), (not_taken, negated)] {
                for bound in bounds_of_outcome(facts, at, holds) {
                    is_subject[bound.subject.index()] = true;
                    on_edges.push((block, (to, bound)));
                }
            }
        }
        let mut bounds = Self {
            facts: *facts,
            on_edges: Lists::new(facts.cfg().size(), on_edges.iter().copied()),
            in_blocks: FxHashMap::default(),
            is_subject,
        };
        for &block in facts.dominators().preorder() {
            bounds.enter(block);
        }
        bounds
    }

    /// A block that is entered by one edge alone has the bounds of that edge. Back edges do not count.
    fn enter(&mut self, block: Block) {
        let facts = self.facts;
        let preds = facts.ssa().preds(block).iter();
        let mut entries = preds.filter(|&&pred| !facts.dominators().dominates(block, pred));
        let (Some(&pred), None) = (entries.next(), entries.next()) else {
            return;
        };
        for &(to, bound) in &self.on_edges[pred] {
            if to == block {
                let scoped = self.in_blocks.entry(bound.subject).or_default();
                let outer = innermost(&facts, scoped, block);
                scoped.push(Scoped {
                    bound,
                    block,
                    outer,
                });
            }
        }
    }

    #[inline]
    pub(super) fn has_any_on(&self, subject: Num) -> bool {
        self.is_subject[subject.index()]
    }

    /// The bounds on a value at a place, the nearest first.
    pub(super) fn on(&self, subject: Num, place: Place) -> SmallVec<[Bound; 4]> {
        let mut bounds = SmallVec::new();
        for &(to, bound) in &self.on_edges[place.block] {
            if Some(to) == place.towards && bound.subject == subject {
                bounds.push(bound);
            }
        }
        let Some(scoped) = self.in_blocks.get(&subject) else {
            return bounds;
        };
        let mut next = innermost(&self.facts, scoped, place.block);
        while let Some(index) = next
            && bounds.len() < MOST_USED
        {
            bounds.push(scoped[index].bound);
            next = scoped[index].outer;
        }
        bounds
    }
}

/// The last of one subject's bounds that holds in a block.
fn innermost(facts: &Facts, scoped: &[Scoped], block: Block) -> Option<usize> {
    let ssa = facts.ssa();
    let start = ssa.start_of(block);
    let passed = scoped.partition_point(|each| ssa.start_of(each.block) <= start);
    let mut index = passed.checked_sub(1)?;
    for _ in 0..MOST_SKIPPED {
        if facts.dominators().dominates(scoped[index].block, block) {
            return Some(index);
        }
        index = scoped[index].outer?;
    }
    None
}

/// `left relation right`, on integers.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub(super) left: Term,
    pub(super) relation: Op,
    pub(super) right: Term,
    /// A value that has the number of each side, if one is known.
    operands: [Option<Val>; 2],
}

impl Comparison {
    /// What the branch or the comparison at a position asks. `if x` asks whether `x != 0`.
    pub(super) fn at(facts: &Facts, at: usize) -> Option<Self> {
        let stmt = &facts.proc.code[at];
        let relation = match stmt.op {
            Op::Branch => stmt.test.relation,
            op if op.is_relation() => Some(op),
            _ => return None,
        };
        // An argument by name may give another value at its next use.
        if stmt.ty.is_float() || facts.is_volatile(stmt) {
            return None;
        }
        let left = Term::operand(facts, at, 0)?;
        Some(match relation {
            Some(relation) => Self {
                left,
                relation,
                right: Term::operand(facts, at, 1)?,
                operands: [facts.ssa().uses(at)[0], facts.ssa().uses(at)[1]],
            },
            None => Self::of_truth(left, true),
        })
    }

    fn of_truth(term: Term, is_true: bool) -> Self {
        Self {
            left: term,
            relation: if is_true { Op::Ne } else { Op::Eq },
            right: Term::Constant(0),
            operands: [None; 2],
        }
    }

    /// Itself if it holds, and else the comparison that does.
    fn with_outcome(mut self, holds: bool) -> Self {
        if !holds {
            let negation = self.relation.negation(Type::INT);
            self.relation = negation.expect("it compares integers");
        }
        self
    }

    /// What follows from it, if it says that a truth value is or is not 0.
    fn consequences(self, facts: &Facts) -> SmallVec<[Self; 2]> {
        let ((Term::Value(value), Term::Constant(0)) | (Term::Constant(0), Term::Value(value))) =
            (self.left, self.right)
        else {
            return smallvec![];
        };
        let is_true = match self.relation {
            Op::Ne => true,
            Op::Eq => false,
            _ => return smallvec![],
        };
        let Some(Expr::Apply(apply)) = facts.numbering().expr(value) else {
            return smallvec![];
        };
        if apply.ty.is_float() {
            return smallvec![];
        }
        let [left, right] = [apply.left, apply.right].map(|num| Term::of(facts, num));
        let both = || {
            smallvec![
                Self::of_truth(left, is_true),
                Self::of_truth(right, is_true)
            ]
        };
        match apply.op {
            relation if relation.is_relation() => {
                let comparison = Self {
                    left,
                    relation,
                    right,
                    operands: [apply.left, apply.right].map(|num| facts.numbering().leaf(num)),
                };
                smallvec![comparison.with_outcome(is_true)]
            }
            Op::Not => smallvec![Self::of_truth(left, !is_true)],
            Op::LogicalAnd | Op::And if is_true => both(),
            Op::LogicalOr if !is_true => both(),
            // `|` sees only the offset of an address, which may be 0.
            Op::Or if !is_true && is_truth_value(facts, value) => both(),
            _ => smallvec![],
        }
    }
}

/// Whether a value is made of comparisons alone, by `&` and `|`.
fn is_truth_value(facts: &Facts, value: Num) -> bool {
    let mut pending: SmallVec<[Num; 4]> = smallvec![value];
    for _ in 0..MOST_PARTS {
        let Some(part) = pending.pop() else {
            return true;
        };
        match facts.numbering().expr(part) {
            Some(Expr::Constant(_)) if Term::of(facts, part) != Term::Value(part) => {}
            Some(Expr::Apply(apply)) if apply.op.gives_truth() => {}
            Some(Expr::Apply(apply)) if matches!(apply.op, Op::And | Op::Or) => {
                pending.extend([apply.left, apply.right]);
            }
            _ => return false,
        }
    }
    false
}

/// What is known once the test of the branch at a position has held, or failed.
fn bounds_of_outcome(facts: &Facts, at: usize, holds: bool) -> SmallVec<[Bound; 4]> {
    let mut bounds = SmallVec::new();
    let Some(test) = Comparison::at(facts, at) else {
        return bounds;
    };
    let mut pending: SmallVec<[Comparison; 4]> = smallvec![test.with_outcome(holds)];
    for _ in 0..MOST_PARTS {
        let Some(known) = pending.pop() else { break };
        pending.extend(known.consequences(facts));
        let mirror = known.relation.mirror().expect("it is a comparison");
        let sides = [
            (known.left, known.relation, known.right, known.operands[1]),
            (known.right, mirror, known.left, known.operands[0]),
        ];
        for (term, relation, other, other_value) in sides {
            if let Term::Value(subject) = term {
                bounds.push(Bound {
                    subject,
                    relation,
                    other,
                    other_value,
                });
            }
        }
    }
    bounds
}
