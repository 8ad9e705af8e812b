//! The dependence test: whether two statements may touch one cell, in iterations that stand in a given order.
//!
//! Each subscript gives a linear equation in the iteration numbers. If any has no solution, by the GCD test or by
//! Banerjee's bounds, the cells are two.

use tac_dom::Loop;
use tac_flow::{Facts, Val};
use tac_ir::Op;

use super::{Affine, Counted, Counter, Region};

/// No loop is taken to run more often than this. An equation whose sides stay below `LARGEST` cannot wrap.
const LONGEST: i128 = 1 << 40;
const LARGEST: i128 = 1 << 62;

/// How the first statement's iteration of a loop stands to the second's.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Direction {
    Earlier,
    Later,
    NotEarlier,
}

/// A loop round the first statement, a loop round the second, and the order of their iterations.
pub(crate) type Ordered = (Loop, Loop, Direction);

/// The iterations that a question is about. The first pair of loops is the outermost.
pub(crate) struct Iterations<'a> {
    pub(crate) facts: &'a Facts<'a>,
    pub(crate) ordered: &'a [Ordered],
}

/// A subscript: what does not change, and what each loop adds to it with every iteration.
#[derive(Default)]
pub(crate) struct Subscript {
    fixed: Affine,
    strides: Vec<(Loop, i64)>,
}

impl Subscript {
    pub(crate) fn stride(&self, l: Loop) -> i128 {
        self.strides
            .iter()
            .filter(|&&(own, _)| own == l)
            .map(|&(_, stride)| i128::from(stride))
            .sum()
    }
}

impl Iterations<'_> {
    /// A statement from each region, one of them a store, that may touch one cell.
    pub(crate) fn conflict(&self, one: &Region, other: &Region) -> Option<[usize; 2]> {
        let mut pairs = one
            .cells
            .iter()
            .flat_map(|&one| other.cells.iter().map(move |&other| [one, other]));
        pairs.find(|pair| {
            pair.iter()
                .any(|&at| self.facts.proc.code[at].op == Op::Store)
                && self.may_meet(pair[0], pair[1])
        })
    }

    fn may_meet(&self, one: usize, other: usize) -> bool {
        let (facts, (outer, other_outer, _)) = (self.facts, self.ordered[0]);
        let object = |at| {
            facts
                .numbering()
                .access(at)
                .map_or(tac_flow::Object::Unknown, |access| access.object)
        };
        if !object(one).may_be(object(other), facts) {
            return false;
        }
        let (ones, others) = (
            Self::subscripts(facts, outer, one),
            Self::subscripts(facts, other_outer, other),
        );
        let is_solvable = |pair| {
            if let (Some(one), Some(other)) = pair {
                self.is_solvable(&one, &other)
            } else {
                true
            }
        };
        ones.len() != others.len() || ones.into_iter().zip(others).all(is_solvable)
    }

    /// The subscripts of a cell within a nest, where they are affine. The first includes the base.
    pub(crate) fn subscripts(facts: &Facts, nest: Loop, at: usize) -> Vec<Option<Subscript>> {
        let operands = facts.proc.code[at].cell().map_or(0, <[_]>::len);
        let operand = |index| Affine::of_operand(facts, at, index);
        let address = if operands > 1 {
            operand(0)
                .zip(operand(1))
                .map(|(base, first)| base.plus(1, &first))
        } else {
            operand(0)
        };
        [address]
            .into_iter()
            .chain((2..operands).map(operand))
            .map(|form| in_iterations(facts, nest, at, form?))
            .collect()
    }

    fn is_solvable(&self, one: &Subscript, other: &Subscript) -> bool {
        let Some(difference) = one.fixed.clone().plus(-1, &other.fixed).as_constant() else {
            return true;
        };
        // Each loop adds something between the least and the greatest of its corners.
        let mut corners = Vec::new();
        for &(l, other_l, direction) in self.ordered {
            let (last, own, others) = (self.last(l), one.stride(l), other.stride(other_l));
            let triangle = match direction {
                Direction::NotEarlier => [(0, 0), (last, 0), (last, last)],
                _ if last == 0 => return false,
                Direction::Later => [(1, 0), (last, 0), (last, last - 1)],
                Direction::Earlier => [(0, 1), (0, last), (last - 1, last)],
            };
            corners.push(triangle.map(|(x, y)| (own * x).saturating_sub(others * y)));
        }
        let is_free = |l: Loop| {
            self.ordered
                .iter()
                .all(|&(one, other, _)| l != one && l != other)
        };
        for (subscript, sign) in [(one, 1), (other, -1)] {
            let free = subscript.strides.iter().filter(|&&(l, _)| is_free(l));
            corners
                .extend(free.map(|&(l, stride)| [0, 0, sign * i128::from(stride) * self.last(l)]));
        }
        let extreme = |pick: fn(i128, i128) -> i128| {
            let ends = corners
                .iter()
                .map(|&[one, two, three]| pick(one, pick(two, three)));
            ends.fold(i128::from(difference), i128::saturating_add)
        };
        let (least, greatest) = (extreme(i128::min), extreme(i128::max));
        let strides = one
            .strides
            .iter()
            .chain(&other.strides)
            .map(|&(_, stride)| stride.unsigned_abs());
        let may_wrap = least < -LARGEST || greatest > LARGEST;
        may_wrap
            || (least..=greatest).contains(&0)
                && difference
                    .unsigned_abs()
                    .is_multiple_of(strides.fold(0, gcd))
    }

    /// The number of a loop's last iteration that does anything but test, counting from 0.
    fn last(&self, l: Loop) -> i128 {
        let facts = self.facts;
        let exact = Counted::of(facts, l).and_then(|counted| {
            let [before, _] = counted.halves(facts);
            let mut code = before
                .iter()
                .flat_map(|&block| &facts.proc.code[facts.cfg().range(block)]);
            Some(
                counted
                    .passes(facts)?
                    .saturating_sub(u64::from(code.all(|stmt| stmt.cell().is_none()))),
            )
        });
        exact.map_or(LONGEST, |last| LONGEST.min(last.into()))
    }
}

/// Replaces each counter of a nest by its start and its step. Fails if anything else in the form changes there.
fn in_iterations(facts: &Facts, nest: Loop, at: usize, form: Affine) -> Option<Subscript> {
    let mut subscript = Subscript {
        fixed: form.expanded(facts),
        strides: Vec::new(),
    };
    let changing = |form: &Affine| {
        form.terms()
            .find(|&(value, _)| !super::is_invariant(facts, nest, value))
    };
    while let Some((value, factor)) = changing(&subscript.fixed) {
        let (l, counter) = counter(facts, value).filter(|_| subscript.strides.len() < 16)?;
        // After its loop, a counter has gone one step further than any iteration saw.
        facts
            .loops()
            .contains(l, facts.cfg().block_of(at))
            .then_some(())?;
        subscript
            .strides
            .push((l, factor.checked_mul(counter.step)?));
        let start = Affine::from(counter.start?).expanded(facts);
        subscript.fixed = subscript
            .fixed
            .plus(factor.wrapping_neg(), &value.into())
            .plus(factor, &start);
    }
    Some(subscript)
}

fn counter(facts: &Facts, value: Val) -> Option<(Loop, Counter)> {
    let l = facts.loops().headed_by(facts.ssa().block(value))?;
    Some((l, Counter::of(facts, l, value)?))
}

fn gcd(mut one: u64, mut other: u64) -> u64 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one
}
