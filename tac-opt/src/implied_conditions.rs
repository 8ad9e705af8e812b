//! What the tests on the way to a point have shown about the values there.
//!
//! Two values stand in one of four orders, and a test rules some out. An integer that has been compared with constants
//! lies in an interval. Values are known by their numbers, so copies and common subexpressions share what is known.

use rustc_hash::FxHashMap;
use tac_blocks::Block;
use tac_flow::{Facts, Num, Val};
use tac_ir::{Op, Operand, Value};

/// An operand, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Term {
    Number(Num),
    Constant(Operand),
}

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
/// One of two floats is a NaN.
const UNORDERED: u8 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// Two terms, compared as floats or else as integers.
    Pair(Term, Term, bool),
    Integer(Num),
}

#[derive(Clone, Copy)]
struct Fact {
    orders: u8,
    interval: (i64, i64),
    /// The position of the last test that added to it.
    test: usize,
}

/// What is known at one point of a walk down the dominator tree.
pub(crate) struct ImpliedConditions<'a> {
    facts: Facts<'a>,
    table: FxHashMap<Key, Fact>,
    undo: Vec<(Key, Option<Fact>)>,
}

/// The answer to a comparison, and the test that gave it, unless constants did.
pub(crate) type Verdict = (bool, Option<usize>);

impl<'a> ImpliedConditions<'a> {
    /// Visits each reachable block with what is known at its start.
    pub(crate) fn walk(facts: &Facts<'a>, mut visit: impl FnMut(&mut Self, Block)) {
        let mut known = Self {
            facts: *facts,
            table: FxHashMap::default(),
            undo: Vec::new(),
        };
        let (dominators, mut path) = (facts.dominators(), Vec::<(Block, usize)>::new());
        for &block in &dominators.preorder()[1..] {
            while let Some((_, height)) =
                path.pop_if(|(above, _)| Some(*above) != dominators.idom(block))
            {
                known.forget(height);
            }
            path.push((block, known.undo.len()));
            // Back edges do not count: they come from where all this was known already.
            let mut entries = facts
                .ssa()
                .preds(block)
                .iter()
                .filter(|&&pred| !dominators.dominates(block, pred));
            if let (Some(&pred), None) = (entries.next(), entries.next()) {
                known.take(pred, block);
            }
            if block != facts.cfg().exit() {
                visit(&mut known, block);
            }
        }
    }

    /// Looks at what is known on an edge out of the current block.
    pub(crate) fn along<T>(&mut self, from: Block, to: Block, look: impl FnOnce(&Self) -> T) -> T {
        let height = self.undo.len();
        self.take(from, to);
        let seen = look(self);
        self.forget(height);
        seen
    }

    fn forget(&mut self, height: usize) {
        for (key, fact) in self.undo.drain(height..).rev() {
            _ = match fact {
                Some(fact) => self.table.insert(key, fact),
                None => self.table.remove(&key),
            };
        }
    }

    fn take(&mut self, from: Block, to: Block) {
        let facts = self.facts;
        if let Some((taken, _)) = facts
            .cfg()
            .ways(facts.proc, from)
            .filter(|(taken, other)| taken != other)
        {
            let test = facts.cfg().range(from).end - 1;
            let branch = &facts.proc.code[test];
            // A truth value may be a comparison, or be made of several, and each of those is then known too.
            let mut pending: smallvec::SmallVec<[_; 4]> = smallvec::smallvec![(
                test,
                branch.test.relation,
                (to == taken) != branch.test.negated
            )];
            for _ in 0..8 {
                let Some((at, relation, holds)) = pending.pop() else {
                    break;
                };
                let stmt = &facts.proc.code[at];
                match relation {
                    _ if facts.is_volatile(stmt) => {}
                    Some(relation) => self.learn(
                        relation,
                        stmt.ty.is_float(),
                        [0, 1].map(|index| self.operand(at, index)),
                        holds,
                        test,
                    ),
                    None => {
                        for index in 0..stmt.args.len() {
                            self.learn(
                                Op::Ne,
                                stmt.ty.is_float(),
                                [self.operand(at, index), ZERO],
                                holds,
                                test,
                            );
                            pending.extend(self.behind(facts.ssa().uses(at)[index], holds));
                        }
                    }
                }
            }
        }
    }

    /// What the truth of a value says of the statement that computed it: its comparison, or else each operand.
    fn behind(&self, value: Option<Val>, holds: bool) -> Option<(usize, Option<Op>, bool)> {
        let at = self.facts.ssa().assigned_at(value?)?;
        match self.facts.proc.code[at].op {
            op if op.is_relation() => Some((at, Some(op), holds)),
            Op::Copy => Some((at, None, holds)),
            Op::Not => Some((at, None, !holds)),
            Op::LogicalAnd if holds => Some((at, None, true)),
            Op::LogicalOr if !holds => Some((at, None, false)),
            _ => None,
        }
    }

    fn learn(
        &mut self,
        relation: Op,
        float: bool,
        [left, right]: [Term; 2],
        holds: bool,
        test: usize,
    ) {
        let possible = if holds {
            orders(relation)
        } else {
            !orders(relation)
        };
        let (key, swapped) = pair(left, right, float);
        self.narrow(key, test, |fact| {
            fact.orders &= if swapped { mirror(possible) } else { possible }
        });
        for (this, other, possible) in [(left, right, possible), (right, left, mirror(possible))] {
            let (Term::Number(num), false) = (this, float) else {
                continue;
            };
            let ((low, high), strict) = (self.interval(other).0, i64::from(possible & EQUAL == 0));
            let low = if possible & LESS == 0 {
                low.saturating_add(strict)
            } else {
                i64::MIN
            };
            let high = if possible & GREATER == 0 {
                high.saturating_sub(strict)
            } else {
                i64::MAX
            };
            self.narrow(Key::Integer(num), test, |fact| {
                fact.interval = (fact.interval.0.max(low), fact.interval.1.min(high))
            });
        }
    }

    fn narrow(&mut self, key: Key, test: usize, change: impl FnOnce(&mut Fact)) {
        let old = self.table.get(&key).copied();
        let mut fact = Fact {
            test,
            ..old.unwrap_or(Fact {
                orders: !0,
                interval: ANY,
                test,
            })
        };
        change(&mut fact);
        self.table.insert(key, fact);
        self.undo.push((key, old));
    }

    /// A statement's operand.
    pub(crate) fn operand(&self, at: usize, index: usize) -> Term {
        self.facts.ssa().uses(at)[index].map_or_else(
            || constant(self.facts.proc.code[at].args[index]),
            |value| self.value(value),
        )
    }

    pub(crate) fn value(&self, value: Val) -> Term {
        let numbering = self.facts.numbering();
        numbering
            .constant(numbering.of(value))
            .map_or(Term::Number(numbering.of(value)), constant)
    }

    fn interval(&self, term: Term) -> ((i64, i64), Option<usize>) {
        let of = |num| {
            self.table
                .get(&Key::Integer(num))
                .map_or((ANY, None), |fact| (fact.interval, Some(fact.test)))
        };
        let target = self.facts.header.target();
        let num = match term {
            Term::Number(num) => num,
            Term::Constant(constant) if target.is_wide(constant) => return (ANY, None),
            Term::Constant(constant) => {
                return (constant.int().map_or(ANY, |value| (value, value)), None);
            }
        };
        let (own, test) = of(num);
        // A constant term moves the interval of the rest, unless an end of that would wrap.
        let (Some(rest), offset @ (..=-1 | 1..)) = self.facts.numbering().split(num) else {
            return (own, test);
        };
        let ((low, high), other) = of(rest);
        let (least, greatest) = target.exact_integers.clone().into_inner();
        let moved = |end: i64| {
            target.exact(end.clamp(least, greatest).checked_add(offset)?)?;
            end.checked_add(offset)
        };
        let (low, high) = moved(low).zip(moved(high)).unwrap_or(ANY);
        ((own.0.max(low), own.1.min(high)), test.or(other))
    }

    /// How a comparison comes out, if that is known. Without a relation it asks whether the first term is not zero.
    pub(crate) fn decide(
        &self,
        relation: Option<Op>,
        float: bool,
        [left, right]: [Term; 2],
    ) -> Option<Verdict> {
        let (relation, right) = relation.map_or((Op::Ne, ZERO), |relation| (relation, right));
        if let (Term::Constant(left), Term::Constant(right)) = (left, right) {
            let target = self.facts.header.target();
            return Some((
                relation
                    .eval(
                        tac_ir::Type::of_flag(float),
                        target.value(left)?,
                        target.value(right)?,
                    )
                    .ok()?
                    .is_true(),
                None,
            ));
        }
        let (key, swapped) = pair(left, right, float);
        let fact = self.table.get(&key);
        let mut possible = fact.map_or(!0, |fact| {
            if swapped {
                mirror(fact.orders)
            } else {
                fact.orders
            }
        });
        let mut test = fact.map(|fact| fact.test);
        possible &= if float {
            LESS | EQUAL | GREATER | UNORDERED
        } else {
            LESS | EQUAL | GREATER
        };
        if !float {
            let ((one, first), (other, second)) = (self.interval(left), self.interval(right));
            let when = |holds, order| if holds { order } else { 0 };
            possible &= when(one.0 < other.1, LESS)
                | when(one.0 <= other.1 && other.0 <= one.1, EQUAL)
                | when(one.1 > other.0, GREATER);
            possible &= if left == right { EQUAL } else { !0 };
            test = test.or(first).or(second);
        }
        let (may_hold, may_fail) = (
            possible & orders(relation) != 0,
            possible & !orders(relation) != 0,
        );
        (!may_hold || !may_fail).then_some((may_hold, test))
    }
}

const ZERO: Term = Term::Constant(Operand::Int(0));
const ANY: (i64, i64) = (i64::MIN, i64::MAX);

/// Truth values and characters compare as integers.
pub(crate) fn constant(operand: Operand) -> Term {
    Term::Constant(if let Some(Value::Int(value)) = Value::of(operand) {
        value.into()
    } else {
        operand
    })
}

fn pair(left: Term, right: Term, float: bool) -> (Key, bool) {
    (
        Key::Pair(left.min(right), left.max(right), float),
        right < left,
    )
}

/// The orders in which a comparison holds.
fn orders(relation: Op) -> u8 {
    match relation {
        Op::Lt => LESS,
        Op::Le => LESS | EQUAL,
        Op::Gt => GREATER,
        Op::Ge => GREATER | EQUAL,
        Op::Eq => EQUAL,
        _ => LESS | GREATER | UNORDERED,
    }
}

fn mirror(orders: u8) -> u8 {
    orders & (EQUAL | UNORDERED) | (orders & LESS) << 2 | (orders & GREATER) >> 2
}
