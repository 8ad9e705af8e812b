//! Induction variable elimination: a counter that is only tested goes, and the tests move to a variable in step with it.
//!
//! ```text
//!     t2 = 4 * i                  t2 = 4 * i
//!                                 t3 = 4 * n
//! L1: a[t2] = 0         =>    L1: a[t2] = 0
//!     i = i + 1                   t2 = t2 + 4
//!     t2 = t2 + 4                 if t2 < t3 goto L1
//!     if i < n goto L1
//! ```
//!
//! `4 * i < 4 * n` is not `i < n` if a product wraps, so this needs `--no-overflow` in general. It does not when the
//! count is constant, or when the test is for equality and the ratio is odd.

use rustc_hash::{FxHashMap, FxHashSet};
use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::{Facts, User, Val};
use tac_ir::{Edits, Op, Operand, Stmt, Var};

use crate::edge_insertions::{EdgeInsertions, entries};
use crate::induction::{Affine, Basic, Comparison, Counted, is_invariant};
use crate::settings::{Goal, Settings};
use crate::words;

/// How many basic variables of one loop are looked at.
const VARIABLES: usize = 32;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (mut insertions, mut taken) = (EdgeInsertions::default(), FxHashSet::default());
    for l in facts.loops().iter() {
        let is_free = |basic: &Basic| basic.increments.iter().all(|(at, _)| !taken.contains(at));
        let (mut idle, mut busy) = (Vec::new(), Vec::new());
        for basic in Basic::all(facts, l).take(VARIABLES).filter(is_free) {
            match tests_of(facts, l, &basic) {
                Some(tests) => idle.push((basic, tests)),
                None => busy.push(basic),
            }
        }
        let find = |basic| {
            busy.iter()
                .filter_map(|partner| Pair::new(facts, l, basic, partner))
                .min_by_key(Pair::cost)
        };
        let pairs: Vec<_> = idle.iter().map(|(basic, _)| find(basic)).collect();
        for ((basic, tests), pair) in idle.iter().zip(&pairs) {
            let (mut front, at) = (Vec::new(), basic.increments[0].0);
            let Some(last) = last_value(facts, l, basic) else {
                continue;
            };
            let restate = |&test: &Comparison| {
                Some((
                    test.at,
                    pair.as_ref()?.restate(edits, test, &pairs, &mut front)?,
                ))
            };
            let tests = tests.iter().filter(|test| !taken.contains(&test.at));
            let Some(new) = tests.map(restate).collect::<Option<Vec<_>>>() else {
                continue;
            };
            if settings.goal == Goal::Size
                && front.len() + usize::from(last.is_some()) > basic.increments.len()
            {
                continue;
            }
            let reason = || match pair.as_ref().filter(|_| !new.is_empty()) {
                Some(pair) => {
                    let [own, other] =
                        [basic.var, pair.partner.var].map(|var| words::operand(facts, var));
                    format!("{own} is only tested, and {other} moves in step with it")
                }
                None => format!(
                    "nothing in the loop needs {}",
                    words::operand(facts, basic.var)
                ),
            };
            let change = edits.change(at, reason).id();
            front
                .into_iter()
                .for_each(|stmt| insertions.before_loop(facts, l, change, stmt));
            last.into_iter().for_each(|(exit, value)| {
                insertions.on_edge(exit, change, Stmt::copy(basic.var, value))
            });
            taken.extend(
                new.iter()
                    .map(|&(at, _)| at)
                    .chain(basic.increments.iter().map(|&(at, _)| at)),
            );
            new.into_iter()
                .for_each(|(at, stmt)| insertions.replace(edits, at, change, stmt));
            basic
                .increments
                .iter()
                .for_each(|&(at, _)| _ = edits.resume(change).delete(at));
        }
    }
    insertions.finish(facts, edits);
}

/// Whether a statement is a test that could move to any multiple of its counter.
pub(super) fn can_restate(facts: &Facts, l: Loop, at: usize) -> bool {
    // Bril cannot compare pointers, which is what its derived variables mostly are.
    facts.header.target().computes_with_addresses
        && Comparison::at(facts, at).is_some()
        && (facts.header.assume.no_overflow || constant_count(facts, l, at).is_some())
}

fn constant_count(facts: &Facts, l: Loop, at: usize) -> Option<(Counted, u64)> {
    let counted =
        Counted::of(facts, l).filter(|counted| counted.test == at && counted.compares == at)?;
    let passes = counted.passes(facts)?;
    Some((counted, passes))
}

/// The tests of a variable in its loop, if it has no other use there.
fn tests_of(facts: &Facts, l: Loop, basic: &Basic) -> Option<Vec<Comparison>> {
    facts.escapes().is_private(basic.var).then_some(())?;
    let users = basic.values.iter().flat_map(|&value| &facts.users()[value]);
    let statements = users.filter_map(|user| {
        if let User::Stmt(at) = user {
            Some(*at as usize)
        } else {
            None
        }
    });
    let inside = statements.filter(|&at| {
        facts.loops().contains(l, facts.cfg().block_of(at)) && !basic.is_increment(at)
    });
    inside.map(|at| Comparison::at(facts, at)).collect()
}

/// The exit on which a variable has to be given its last value, if it is used later. That must be a constant.
fn last_value(facts: &Facts, l: Loop, basic: &Basic) -> Option<Option<((Block, Block), i64)>> {
    let is_later = |user: &User| match *user {
        User::Stmt(at) => !facts.loops().contains(l, facts.cfg().block_of(at as usize)),
        User::Phi(phi, _) => is_invariant(facts, l, phi),
        User::Exit => true,
    };
    if !basic
        .values
        .iter()
        .any(|&value| facts.users()[value].iter().any(is_later))
    {
        return Some(None);
    }
    let counted = Counted::of(facts, l).filter(|counted| counted.counter.var == basic.var)?;
    let at_test = Affine::from(
        facts
            .ssa()
            .value_at(basic.var, facts.ssa().before(counted.test))?,
    )
    .within(facts, l);
    let start = Affine::from(counted.counter.start?).expanded(facts);
    let travel = counted
        .counter
        .step
        .wrapping_mul(counted.passes(facts)? as i64);
    let last = at_test
        .plus(-1, &counted.counter.phi.into())
        .plus(1, &start)
        .plus(1, &travel.into());
    Some(Some((counted.only_exit(facts)?, last.as_constant()?)))
}

/// Two variables in step: at the start of each block of the loop, `partner = ratio * basic + rest`.
struct Pair<'a> {
    facts: &'a Facts<'a>,
    l: Loop,
    basic: &'a Basic,
    partner: &'a Basic,
    ratio: i64,
    rest: Affine,
    /// The partner on the way in.
    start: Affine,
    /// The basic variable on the way in, if that is a constant, and what it gains in its first block.
    own_start: Option<i64>,
    gain: i64,
}

impl<'a> Pair<'a> {
    fn new(facts: &'a Facts<'a>, l: Loop, basic: &'a Basic, partner: &'a Basic) -> Option<Self> {
        let gains = |of: &Basic| {
            let mut gains = FxHashMap::<Block, i64>::default();
            for (at, amount) in &of.increments {
                let sum = gains.entry(facts.cfg().block_of(*at)).or_default();
                *sum = sum.checked_add(amount.as_constant()?)?;
            }
            Some(gains)
        };
        let (own, others, first) = (
            gains(basic)?,
            gains(partner)?,
            facts.cfg().block_of(basic.increments[0].0),
        );
        let ratio = others
            .get(&first)?
            .checked_div(own[&first])
            .filter(|&ratio| ratio != 0)?;
        let keeps_step = |(block, gain): (&Block, &i64)| {
            gain.checked_mul(ratio)
                .is_some_and(|gain| others.get(block) == Some(&gain))
        };
        let is_comparable = facts.proc.vars[partner.var].ty == facts.proc.vars[basic.var].ty;
        (is_comparable && own.len() == others.len() && own.iter().all(keeps_step)).then_some(())?;

        let mut ways_in = entries(facts, l);
        let entry = facts
            .ssa()
            .end_of(ways_in.next().filter(|_| ways_in.next().is_none())?);
        let start = |var: Var| facts.ssa().value_at(var, entry).map(Affine::from);
        // The whole story is the simplest, if its values are still at hand.
        let simplest = |form: Affine| {
            let (whole, is_at_hand) = (form.clone().expanded(facts), |value: Val| {
                facts.ssa().holds(value, entry)
            });
            if whole.values().all(is_at_hand) && whole.values().count() <= form.values().count() {
                whole
            } else {
                form
            }
        };
        let rest = simplest(start(partner.var)?.plus(ratio.wrapping_neg(), &start(basic.var)?));
        let (own_start, gain) = (start(basic.var)?.expanded(facts).as_constant(), own[&first]);
        Some(Self {
            facts,
            l,
            basic,
            partner,
            ratio,
            rest,
            start: simplest(start(partner.var)?),
            own_start,
            gain,
        })
    }

    fn cost(&self) -> (usize, u64) {
        (self.rest.values().count(), self.ratio.unsigned_abs())
    }

    /// `partner - ratio * basic` straight before a statement, where one may have stepped and the other not yet.
    fn rest_at(&self, at: usize) -> Affine {
        let passed = self.facts.cfg().range(self.facts.cfg().block_of(at)).start..at;
        let sides = [(self.partner, 1), (self.basic, self.ratio.wrapping_neg())];
        let steps = sides
            .iter()
            .flat_map(|&(of, factor)| of.increments.iter().map(move |step| (factor, step)));
        steps
            .filter(|(_, (at, _))| passed.contains(at))
            .fold(self.rest.clone(), |rest, (factor, (_, amount))| {
                rest.plus(factor, amount)
            })
    }

    /// A test of the basic variable, as a test of its partner. What that is compared with is computed in `front`.
    fn restate(
        &self,
        edits: &mut Edits,
        test: Comparison,
        pairs: &[Option<Pair>],
        front: &mut Vec<Stmt>,
    ) -> Option<Stmt> {
        let (facts, old) = (self.facts, &self.facts.proc.code[test.at]);
        let side = old
            .args
            .iter()
            .position(|&arg| arg == self.basic.var.into())?;
        let mut relation = if (side == 1) != (self.ratio < 0) {
            test.relation.mirror()?
        } else {
            test.relation
        };
        let (other, no_overflow) = (test.side(facts, 1 - side)?, facts.header.assume.no_overflow);
        let is_exact = no_overflow && !self.is_seen_to_wrap(&other)
            || matches!(relation, Op::Eq | Op::Ne) && self.ratio % 2 != 0;
        let limit: Operand =
            if let Some((stays, last)) = self.last_tested(test).filter(|_| !is_exact) {
                relation = if stays { Op::Ne } else { Op::Eq };
                self.fixed(edits, &last, test, front)
            } else if !is_exact {
                let partner = words::operand(facts, self.partner.var);
                let why = if no_overflow {
                    "would wrap"
                } else {
                    "needs --no-overflow"
                };
                edits.held_back(test.at, || format!("testing {partner} in its place {why}"));
                return None;
            } else if other.is_invariant(facts, self.l) {
                let limit = self.rest_at(test.at).plus(self.ratio, &other);
                self.fixed(edits, &limit, test, front)
            } else {
                let is_alike = |pair: &&Pair| {
                    pair.ratio == self.ratio && pair.rest_at(test.at) == self.rest_at(test.at)
                };
                let mut alike = pairs.iter().flatten().filter(is_alike);
                alike
                    .find(|pair| old.args[1 - side] == pair.basic.var.into())?
                    .partner
                    .var
                    .into()
            };
        let mut new = old.clone();
        new.args = [self.partner.var.into(), limit].into();
        match old.op {
            Op::Branch => {
                new.test = tac_ir::Test {
                    relation: Some(relation),
                    negated: false,
                }
            }
            _ => new.op = relation,
        }
        Some(new)
    }

    /// Whether the constants show that the partner wraps at an end of the loop. `--no-overflow` says nothing of those
    /// values, as the program may never compute them: the greatest integer often stands for "never".
    fn is_seen_to_wrap(&self, bound: &Affine) -> bool {
        let bound = bound.clone().expanded(self.facts).as_constant();
        let ends = [
            self.own_start,
            bound,
            bound.map(|bound| bound.saturating_add(self.gain)),
        ];
        let partner = |own: i64| {
            self.facts.header.target().exact(
                own.checked_mul(self.ratio)?
                    .checked_add(self.rest.constant)?,
            )
        };
        ends.into_iter().flatten().any(|own| partner(own).is_none())
    }

    /// Computes a limit in front of the loop. One that is just a variable needs a copy, if the loop assigns that.
    fn fixed(
        &self,
        edits: &mut Edits,
        limit: &Affine,
        test: Comparison,
        front: &mut Vec<Stmt>,
    ) -> Operand {
        let (facts, ssa, operand) = (
            self.facts,
            self.facts.ssa(),
            limit.compute(self.facts, edits, front),
        );
        let is_lost =
            |value: Val| ssa.var(value) == operand.var() && !ssa.holds(value, ssa.before(test.at));
        if !limit.values().any(is_lost) {
            return operand;
        }
        let copy = edits.temporary(facts.proc.type_of(operand));
        front.push(Stmt::copy(copy, operand));
        copy.into()
    }

    /// If a test ends a loop of constant count: whether it jumps to stay, and what the partner is then and never before.
    fn last_tested(&self, test: Comparison) -> Option<(bool, Affine)> {
        let (counted, passes) = constant_count(self.facts, self.l, test.at)?;
        let travel = i64::try_from(passes)
            .ok()?
            .checked_mul(counted.counter.step)?
            .checked_mul(self.ratio)?;
        self.facts.header.target().exact(travel)?;
        let before = self
            .rest_at(test.at)
            .plus(-1, &self.rest)
            .plus(self.ratio, &counted.offset.into());
        Some((
            counted.jumps_to_stay,
            self.start.clone().plus(1, &before).plus(1, &travel.into()),
        ))
    }
}
