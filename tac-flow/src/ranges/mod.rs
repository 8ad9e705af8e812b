//! Value ranges: between which integers a value lies at a place, and how it stands to other values.
//!
//! ```text
//!     i = 0
//! L1: if i >= n goto L2
//!     ...                     here 0 <= i, and i < n
//!     i = i + 1               which cannot wrap, since i is below something
//!     goto L1
//! ```
//!
//! Values are known by their numbers, so no assignment outdates what is known. The range of an expression is worked
//! out where it is asked for, from those of its operands (`interval`) and the tests on the way there (`bounds`). Only
//! the ranges of phis are kept: they grow until they hold all that comes into them. `relations` answers what intervals
//! cannot, such as `j < n`, and `elements` uses the ranges of subscripts to tell cells apart. An address counts as some
//! integer of which nothing is known.

mod bounds;
mod elements;
mod interval;
mod relations;

use rustc_hash::FxHashMap;
use tac_blocks::Block;
use tac_ir::{EntityRef, Op, Operand, Type, Value};

use self::bounds::{Bounds, Comparison};
pub(crate) use self::elements::least_offsets;
pub use self::interval::Interval;
use crate::numbering::{Apply, Expr};
use crate::{Def, Facts, Num, Val};

/// Sweeps enough for any sane nest of loops to settle.
const MOST_SWEEPS: usize = 24;
/// Sweeps that take back what widening gave away.
const NARROWING_SWEEPS: usize = 2;

/// An integer operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Term {
    Constant(i64),
    Value(Num),
}

impl Term {
    #[inline]
    fn of(facts: &Facts, num: Num) -> Self {
        let constant = facts.numbering().constant(num);
        let integer = constant.and_then(|constant| Self::constant(facts, constant));
        integer.unwrap_or(Self::Value(num))
    }

    fn constant(facts: &Facts, operand: Operand) -> Option<Self> {
        match facts.header.target().value(operand)? {
            Value::Int(integer) => Some(Self::Constant(integer)),
            _ => None,
        }
    }

    fn operand(facts: &Facts, at: usize, index: usize) -> Option<Self> {
        match facts.ssa().uses(at)[index] {
            Some(value) => Some(Self::of(facts, facts.numbering().of(value))),
            None => Self::constant(facts, facts.proc.code[at].args[index]),
        }
    }
}

/// A block, or one of the edges out of it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    block: Block,
    towards: Option<Block>,
}

impl Place {
    fn of_statement(facts: &Facts, at: usize) -> Self {
        Self {
            block: facts.cfg().block_of(at),
            towards: None,
        }
    }

    fn edge(from: Block, to: Block) -> Self {
        Self {
            block: from,
            towards: Some(to),
        }
    }
}

/// How far the search for one range goes. This bounds the recursion.
#[derive(Clone, Copy)]
struct Effort {
    /// How many levels of an expression are looked into.
    levels: u8,
    /// Whether the range of `n` is searched for, to make the most of `i < n`.
    follows_bounds: bool,
}

impl Effort {
    const FULL: Self = Self {
        levels: 4,
        follows_bounds: true,
    };
    const SLIGHT: Self = Self {
        levels: 2,
        follows_bounds: false,
    };
}

/// How a test is known to come out.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    /// Whether it holds.
    pub holds: bool,
    /// What shows that.
    pub ground: Ground,
}

/// Why a test is decided.
#[derive(Clone, Copy, Debug)]
pub enum Ground {
    /// The ranges of its operands.
    Intervals([Interval; 2]),
    /// One operand is never above the other.
    Order,
    /// It compares an address with a number, or two addresses into one object.
    Addresses,
}

/// The ranges of one procedure's integers.
pub struct Ranges<'a> {
    facts: Facts<'a>,
    bounds: Bounds<'a>,
    /// For each number, the type in which it computes, unless it is a float or a version of memory.
    types: Vec<Option<Type>>,
    /// For each value, its range if it is a phi on which some test depends.
    phis: Vec<Option<Interval>>,
    /// How far some counters can get from their first values before an access traps.
    walks: FxHashMap<Val, i64>,
}

impl<'a> Ranges<'a> {
    /// Analyses a procedure. There are no ranges in a language whose interpreters wrap at different widths.
    pub fn new(facts: &Facts<'a>) -> Option<Self> {
        if !facts.header.target().spells_wide_constants && facts.header.integer == Type::INT {
            return None;
        }
        let numbers = (0..facts.numbering().count()).map(Num::new);
        let mut ranges = Self {
            facts: *facts,
            bounds: Bounds::new(facts),
            types: numbers.map(|num| integer_type(facts, num)).collect(),
            phis: vec![None; facts.ssa().count()],
            walks: FxHashMap::default(),
        };
        ranges.walks = ranges.longest_walks();
        ranges.solve();
        Some(ranges)
    }

    /// How the reachable statement at a position comes out, if it is a test on integers and the ranges tell.
    pub fn decide(&self, at: usize) -> Option<Decision> {
        let place = Place::of_statement(&self.facts, at);
        let Comparison {
            left,
            relation,
            right,
            ..
        } = Comparison::at(&self.facts, at)?;
        let intervals = [left, right].map(|term| self.range(term, place));
        // No run gets here, and the test that shows it is further up.
        if intervals.iter().any(|interval| interval.is_empty()) {
            return None;
        }
        let (holds, ground) = if let Some(holds) = intervals[0].compare(relation, intervals[1]) {
            (holds, Ground::Intervals(intervals))
        } else if let Some(holds) = self.compare_addresses(left, relation, right) {
            (holds, Ground::Addresses)
        } else {
            (self.order(left, relation, right, place)?, Ground::Order)
        };
        Some(Decision { holds, ground })
    }

    /// The only value that an integer operand of a reachable statement can have, if the ranges tell.
    pub fn constant(&self, at: usize, index: usize) -> Option<i64> {
        let term = Term::operand(&self.facts, at, index)?;
        let range = self.range(term, Place::of_statement(&self.facts, at));
        (range.low == range.high).then_some(range.low)
    }

    /// The values that the tests on the way to a reachable statement have shown to equal an operand.
    pub fn equal_values(&self, at: usize, index: usize) -> Vec<Val> {
        let facts = &self.facts;
        let Some(Term::Value(operand)) = Term::operand(facts, at, index) else {
            return Vec::new();
        };
        let bounds = self.bounds.on(operand, Place::of_statement(facts, at));
        let equalities = bounds.iter().filter(|bound| bound.relation == Op::Eq);
        equalities.filter_map(|bound| bound.other_value).collect()
    }

    /// How a comparison comes out, if one side can be shown to stay below the other.
    fn order(&self, left: Term, relation: Op, right: Term, place: Place) -> Option<bool> {
        // The intervals have said all that there is to say against a constant.
        let (Term::Value(_), Term::Value(_)) = (left, right) else {
            return None;
        };
        let is_below = |a, b| self.is_at_most(a, b, -1, place);
        let is_at_most = |a, b| self.is_at_most(a, b, 0, place);
        match relation {
            Op::Lt | Op::Ge if is_below(left, right) => Some(relation == Op::Lt),
            Op::Lt | Op::Ge if is_at_most(right, left) => Some(relation == Op::Ge),
            Op::Gt | Op::Le if is_below(right, left) => Some(relation == Op::Gt),
            Op::Gt | Op::Le if is_at_most(left, right) => Some(relation == Op::Le),
            Op::Eq | Op::Ne if is_below(left, right) || is_below(right, left) => {
                Some(relation == Op::Ne)
            }
            _ => None,
        }
    }

    /// How a comparison comes out, if it is of an address with a number, or of two addresses into one object.
    fn compare_addresses(&self, left: Term, relation: Op, right: Term) -> Option<bool> {
        match (self.as_address(left), self.as_address(right)) {
            (Some((start, one)), Some((same, other))) if start == same => {
                Interval::new(one, one).compare(relation, Interval::new(other, other))
            }
            (None, None) => None,
            _ => {
                let has_number = [left, right]
                    .iter()
                    .any(|term| matches!(term, Term::Constant(_)));
                let asks_if_equal = matches!(relation, Op::Eq | Op::Ne);
                (has_number && asks_if_equal).then_some(relation == Op::Ne)
            }
        }
    }

    /// A term as the start of an object and an offset, if it is sure to be such an address.
    fn as_address(&self, term: Term) -> Option<(Num, i64)> {
        let facts = &self.facts;
        let Term::Value(value) = term else {
            return None;
        };
        let (start, offset) = facts.numbering().split(value);
        let start = start?;
        let is_start = match facts.numbering().expr(start) {
            Some(expr) => matches!(expr, Expr::Table(_) | Expr::Procedure(_)),
            None => {
                let from = facts.ssa().assigned_at(Val::new(start.index()));
                from.is_some_and(|at| facts.proc.code[at].op == Op::Alloc)
            }
        };
        is_start.then_some((start, offset))
    }

    /// Finds the ranges of the phis. They start empty, and only grow until nothing more comes in.
    fn solve(&mut self) {
        let mut phis = self.tested_phis();
        for &(phi, _) in &phis {
            self.phis[phi.index()] = Some(Interval::EMPTY);
        }
        let mut has_grown = self.grow(&phis);
        // Nothing has been widened yet, so a phi that may already be anything will stay so.
        phis.retain(|&(phi, ty)| self.of_phi(phi) != Interval::of_type(ty));
        for _ in 1..MOST_SWEEPS {
            has_grown = has_grown && self.grow(&phis);
        }
        if has_grown {
            // Ranges that are still growing are too small.
            self.phis.fill(None);
            return;
        }
        for _ in 0..NARROWING_SWEEPS {
            if !self.narrow(&phis) {
                break;
            }
        }
    }

    fn of_phi(&self, phi: Val) -> Interval {
        self.phis[phi.index()].expect("some test depends on it")
    }

    /// Goes once over the phis, and says whether any range has grown.
    fn grow(&mut self, phis: &[(Val, Type)]) -> bool {
        let ssa = self.facts.ssa();
        let rank = |block| self.facts.dominators().rank(block);
        let mut has_grown = false;
        for &(phi, ty) in phis {
            let old = self.of_phi(phi);
            if old == Interval::of_type(ty) {
                continue;
            }
            let mut new = old.join(self.incoming(phi, ty));
            if new == old {
                continue;
            }
            let join = ssa.block(phi);
            let closes_cycle = ssa.preds(join).iter().any(|&pred| rank(pred) >= rank(join));
            if closes_cycle {
                new = old.widened(new, ty);
            }
            self.phis[phi.index()] = Some(new);
            has_grown = true;
        }
        has_grown
    }

    /// Goes once over the phis, and says whether any range has shrunk.
    fn narrow(&mut self, phis: &[(Val, Type)]) -> bool {
        let mut has_shrunk = false;
        for &(phi, ty) in phis {
            let old = self.of_phi(phi);
            let new = old.intersection(self.incoming(phi, ty));
            self.phis[phi.index()] = Some(new);
            has_shrunk |= new != old;
        }
        has_shrunk
    }

    /// The range of all that comes into a phi.
    fn incoming(&self, phi: Val, ty: Type) -> Interval {
        let facts = &self.facts;
        let join = facts.ssa().block(phi);
        let mut all = Interval::EMPTY;
        let mut first = Interval::EMPTY;
        for (pred, arg) in facts.ssa().args(phi) {
            let Some(arg) = arg else {
                return Interval::of_type(ty);
            };
            let term = Term::of(facts, facts.numbering().of(arg));
            let range = self.range(term, Place::edge(pred, join));
            all = all.join(range);
            if all == Interval::of_type(ty) && self.walks.is_empty() {
                return all;
            }
            if !facts.dominators().dominates(join, pred) {
                first = first.join(range);
            }
        }
        let last = self
            .walks
            .get(&phi)
            .and_then(|&walk| first.shifted(walk, ty));
        if let Some(last) = last {
            all = all.intersection(first.join(last));
        }
        all.intersection(Interval::of_type(ty))
    }

    /// The integer phis on which a test depends, with their types, in reverse postorder.
    fn tested_phis(&self) -> Vec<(Val, Type)> {
        let facts = &self.facts;
        let (ssa, numbering) = (facts.ssa(), facts.numbering());
        let mut pending = Vec::new();
        for (at, stmt) in facts.statements() {
            if stmt.op == Op::Branch || stmt.op.is_relation() {
                let operands = ssa.uses(at).iter().flatten();
                pending.extend(operands.map(|&value| numbering.of(value)));
            }
        }
        let mut is_seen = vec![false; numbering.count()];
        let mut phis = Vec::new();
        while let Some(num) = pending.pop() {
            if is_seen[num.index()] {
                continue;
            }
            is_seen[num.index()] = true;
            let Some(ty) = self.integer_type(num) else {
                continue;
            };
            if let Some(phi) = self.as_phi(Term::Value(num)) {
                phis.push((phi, ty));
                let args = ssa.args(phi).filter_map(|(_, arg)| arg);
                pending.extend(args.map(|arg| numbering.of(arg)));
            }
            match numbering.expr(num) {
                Some(Expr::Offset { rest, .. }) => pending.push(rest),
                Some(Expr::Apply(apply)) => pending.extend([apply.left, apply.right]),
                _ => {}
            }
        }
        phis.sort_unstable_by_key(|&(phi, _)| (facts.dominators().rank(ssa.block(phi)), phi));
        phis
    }

    /// Whether a value is there before a block, and so is the same on every way into it.
    fn is_older(&self, value: Num, block: Block) -> bool {
        let facts = &self.facts;
        facts.numbering().born(value).is_none_or(|leaf| {
            let home = facts.ssa().block(leaf);
            home != block && facts.dominators().dominates(home, block)
        })
    }

    fn as_phi(&self, term: Term) -> Option<Val> {
        let Term::Value(num) = term else { return None };
        if self.facts.numbering().expr(num).is_some() {
            return None;
        }
        let leaf = Val::new(num.index());
        matches!(self.facts.ssa().def(leaf), Def::Phi(_)).then_some(leaf)
    }

    #[inline]
    fn integer_type(&self, num: Num) -> Option<Type> {
        self.types[num.index()]
    }

    fn range(&self, term: Term, place: Place) -> Interval {
        self.search(term, place, Effort::FULL)
    }

    /// The range that a term has by its definition, narrowed by the tests on the way to a place.
    fn search(&self, term: Term, place: Place, effort: Effort) -> Interval {
        let num = match term {
            Term::Constant(integer) => return Interval::new(integer, integer),
            Term::Value(num) => num,
        };
        let Some(ty) = self.integer_type(num) else {
            return Interval::of_type(Type::INT);
        };
        let defined = self.by_definition(num, place, effort);
        let mut range = defined.unwrap_or(Interval::of_type(ty));
        if !self.bounds.has_any_on(num) {
            return range;
        }
        // The outermost come first, so that `x != 0` finds the end that `x >= 0` has left.
        for bound in self.bounds.on(num, place).into_iter().rev() {
            let other = match bound.other {
                Term::Value(_) if !effort.follows_bounds => Interval::of_type(Type::INT),
                other => self.search(other, place, Effort::SLIGHT),
            };
            range = range.restricted(bound.relation, other);
        }
        range
    }

    fn by_definition(&self, num: Num, place: Place, effort: Effort) -> Option<Interval> {
        let Some(expr) = self.facts.numbering().expr(num) else {
            return self.phis[num.index()];
        };
        let effort = Effort {
            levels: effort.levels.checked_sub(1)?,
            ..effort
        };
        match expr {
            Expr::Offset { ty, rest, offset } => {
                let rest = self.search(Term::Value(rest), place, effort);
                rest.shifted(offset, ty)
            }
            Expr::Apply(apply) => self.of_operation(apply, place, effort),
            _ => None,
        }
    }

    fn of_operation(&self, apply: Apply, place: Place, effort: Effort) -> Option<Interval> {
        match apply.op {
            Op::Length => return Some(Interval::new(0, Interval::of_type(apply.result).high)),
            Op::CharAt => return Some(Interval::new(0, u32::from(char::MAX).into())),
            Op::StrCmp | Op::Cmp => return Some(Interval::new(-1, 1)),
            op if op.gives_truth() => return Some(Interval::TRUTH),
            op if !op.is_operator() => return None,
            _ => {}
        }
        // A conversion has the type of its result, whatever it converts.
        if apply.ty.is_float() || self.integer_type(apply.left).is_none() {
            return None;
        }
        let left = self.search(Term::of(&self.facts, apply.left), place, effort);
        let right = self.search(Term::of(&self.facts, apply.right), place, effort);
        left.apply(apply.op, apply.ty, right)
    }
}

/// The type in which a value computes, unless it is a float or a version of memory.
fn integer_type(facts: &Facts, num: Num) -> Option<Type> {
    let ty = match facts.numbering().expr(num) {
        None => {
            let var = facts.ssa().var(Val::new(num.index()))?;
            facts.proc.type_of(var.into())
        }
        Some(Expr::Constant(constant)) => facts.proc.type_of(constant),
        Some(Expr::Offset { ty, .. } | Expr::Load { ty, .. }) => ty,
        Some(Expr::Apply(apply)) => apply.result,
        Some(_) => Type::INT,
    };
    (!ty.is_float()).then_some(ty.arithmetic())
}
