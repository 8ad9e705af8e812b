//! Strength reduction of induction variables: keep a multiple of a counter up to date by adding.
//!
//! ```text
//!                                 t6 = 4 * j
//! L1: j = j - 1               L1: j = j - 1
//!     t4 = 4 * j        =>        t6 = t6 - 4
//!     t5 = a[t4]                  t4 = t6
//!                                 t5 = a[t4]
//! ```
//!
//! A *derived* value comes from a basic variable by a chain of sums and products with invariants. The chain is run
//! once in front of the loop, and its result steps whenever the variable does. The counter is left to `iv-elim`.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use tac_dom::Loop;
use tac_flow::{Facts, User, Val};
use tac_ir::{Edits, Op, Operand, Stmt, Type, Var};

use super::iv_elim::can_restate;
use crate::edge_insertions::EdgeInsertions;
use crate::induction::{Affine, Basic, is_invariant, signed};
use crate::settings::{Goal, Settings};
use crate::words;

/// How long a chain may be, and through how many loops round it a variable is followed.
const LINKS: usize = 8;
const LOOPS: usize = 4;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    if facts.loops().iter().len() == 0 {
        return;
    }
    let mut search = Search {
        facts,
        families: IndexMap::default(),
        derived: FxHashMap::default(),
    };
    facts.statements().for_each(|(at, _)| _ = search.derive(at));
    let mut insertions = EdgeInsertions::default();
    let families = search
        .families
        .values()
        .flatten()
        .filter(|family| !family.members.is_empty());
    // An inner loop's steps may be computed from the members of an outer loop's family, which then have to stay.
    let increments = families.clone().flat_map(|family| &family.basic.increments);
    let needed: FxHashSet<_> = increments.flat_map(|(_, amount)| amount.values()).collect();
    for family in families {
        let chosen = family.choose(facts, settings.goal);
        family.reduce(facts, edits, &mut insertions, &chosen, &needed);
    }
    insertions.finish(facts, edits);
}

/// A basic variable, and the values derived from it, each after its parent.
struct Family {
    l: Loop,
    basic: Basic,
    members: Vec<Derived>,
}

#[derive(Clone, Copy)]
struct Derived {
    at: usize,
    value: Val,
    /// Which operand changes, and the member that it is, unless it is the basic variable.
    side: usize,
    parent: Option<usize>,
    /// The value of the basic variable that the chain starts from.
    base: Val,
}

struct Search<'a> {
    facts: &'a Facts<'a>,
    families: IndexMap<(Var, Loop), Option<Family>, FxBuildHasher>,
    /// The family and the member that a value is.
    derived: FxHashMap<Val, (usize, usize)>,
}

impl Search<'_> {
    fn derive(&mut self, at: usize) -> Option<()> {
        let (facts, ssa, stmt) = (self.facts, self.facts.ssa(), &self.facts.proc.code[at]);
        let sides = match stmt.op {
            Op::Add | Op::Sub | Op::Mul => 0..2,
            Op::Copy | Op::Neg | Op::Shl => 0..1,
            _ => return None,
        };
        let (inner, value) = (
            facts.loops().innermost(facts.cfg().block_of(at))?,
            ssa.def_at(at)?,
        );
        let is_plain = !stmt.ty.is_float()
            && !facts.proc.vars[stmt.dest?].ty.is_float()
            && !facts.is_volatile(stmt);
        (is_plain && !facts.may_fail(at)).then_some(())?;
        sides.into_iter().find_map(|side| {
            let changing = ssa.uses(at)[side]?;
            let other = if stmt.args.len() == 2 {
                Affine::of_operand(facts, at, 1 - side)?
            } else {
                0.into()
            };
            let known = self.derived.get(&changing).copied();
            let index = known
                .map(|(family, _)| family)
                .or_else(|| self.family_of(changing, inner, &other))?;
            let (family, parent) = (
                self.families[index].as_mut()?,
                known.map(|(_, member)| member),
            );
            let base = parent.map_or(changing, |parent| family.members[parent].base);
            let fits =
                facts.loops().encloses(family.l, inner) && other.is_invariant(facts, family.l);
            let is_short = parent.is_none_or(|parent| family.chain(parent).count() < LINKS);
            (fits
                && is_short
                && ssa.holds(base, ssa.before(at))
                && stmt.dest != Some(family.basic.var))
            .then(|| {
                self.derived.insert(value, (index, family.members.len()));
                family.members.push(Derived {
                    at,
                    value,
                    side,
                    parent,
                    base,
                });
            })
        })
    }

    /// The family of a value's variable, in the outermost loop where that is basic and `other` is invariant.
    fn family_of(&mut self, value: Val, inner: Loop, other: &Affine) -> Option<usize> {
        let (facts, var) = (self.facts, self.facts.ssa().var(value)?);
        let outward = std::iter::successors(Some(inner), |&l| facts.loops().parent(l)).take(LOOPS);
        let loops =
            outward.filter(|&l| !is_invariant(facts, l, value) && other.is_invariant(facts, l));
        let families = loops.map_while(|l| {
            let entry = self.families.entry((var, l));
            let index = entry.index();
            let find = || {
                Some(Family {
                    l,
                    basic: Basic::of(facts, l, var)?,
                    members: Vec::new(),
                })
            };
            entry.or_insert_with(find).as_ref().map(|_| index)
        });
        families.last()
    }
}

impl Family {
    /// A member and its ancestors.
    fn chain(&self, member: usize) -> impl Iterator<Item = &Derived> + Clone {
        std::iter::successors(Some(&self.members[member]), |link| {
            Some(&self.members[link.parent?])
        })
    }

    /// The members to reduce: of those that something outside the family uses, the ones that pay.
    fn choose(&self, facts: &Facts, goal: Goal) -> Vec<usize> {
        let (users, frequencies) = (facts.users(), facts.frequencies());
        let own: FxHashSet<_> = self.members.iter().map(|member| member.at).collect();
        let is_own = |user: &User| matches!(*user, User::Stmt(at) if own.contains(&(at as usize)));
        let is_end = |member: &Derived| !users[member.value].iter().all(is_own);
        let is_power_of_two = |arg: &Operand| {
            arg.int().is_some_and(|int| int.count_ones() == 1) && facts.header.target().has(Op::Shl)
        };
        let price = |at: usize, op: Op| match goal {
            Goal::Named => f64::from(matches!(op, Op::Mul | Op::Shl)),
            Goal::Size => 1.0,
            Goal::Speed => frequencies.of(facts.cfg().block_of(at)),
            // `strength` will make a shift of it, which is as cheap as a sum.
            Goal::Balanced if facts.proc.code[at].args.iter().any(is_power_of_two) => {
                frequencies.of(facts.cfg().block_of(at))
            }
            Goal::Balanced => frequencies.of(facts.cfg().block_of(at)) * f64::from(op.cycles()),
        };
        let steps: f64 = self
            .basic
            .increments
            .iter()
            .map(|&(at, _)| price(at, Op::Add))
            .sum();
        let in_front = match goal {
            Goal::Named => 0.0,
            Goal::Size => 1.0,
            _ => frequencies.of_entering(facts.loops().header(self.l)),
        };
        let gain = |member: usize| {
            let Derived { at, value, .. } = self.members[member];
            // An ancestor goes with its last user, so each of those is credited with a share.
            let (mut share, mut saved) = (1.0, price(at, facts.proc.code[at].op));
            for link in self.chain(member).skip(1).take_while(|link| !is_end(link)) {
                share /= users[link.value].len() as f64;
                saved += share * price(link.at, facts.proc.code[link.at].op);
            }
            let copy = if goal == Goal::Size || users.only_statements(value) {
                0.0
            } else {
                price(at, Op::Copy)
            };
            saved - copy - steps - in_front * self.chain(member).count() as f64
        };
        let ends: Vec<_> = (0..self.members.len())
            .filter(|&member| is_end(&self.members[member]))
            .collect();
        let can_go = |user: &User| match *user {
            User::Stmt(at) if is_own(user) || self.basic.is_increment(at as usize) => true,
            User::Stmt(at) => can_restate(facts, self.l, at as usize),
            User::Phi(phi, _) => !is_invariant(facts, self.l, phi),
            User::Exit => false,
        };
        let counter_goes = goal != Goal::Named
            && self
                .basic
                .values
                .iter()
                .all(|&value| users[value].iter().all(can_go));
        // One more statement in front of the loop is often shared with those already there.
        let credit = steps
            + if goal == Goal::Size {
                0.5
            } else {
                -2.0 * in_front
            };
        let all = counter_goes
            && ends
                .iter()
                .map(|&member| gain(member).min(0.0))
                .sum::<f64>()
                + credit
                > 0.0;
        ends.into_iter()
            .filter(|&member| all || gain(member) > 0.0)
            .collect()
    }

    fn reduce(
        &self,
        facts: &Facts,
        edits: &mut Edits,
        insertions: &mut EdgeInsertions,
        chosen: &[usize],
        needed: &FxHashSet<Val>,
    ) {
        let (mut temporaries, mut gone, mut last) =
            (FxHashMap::default(), FxHashSet::default(), None);
        for &member in chosen {
            let (at, dest) = (
                self.members[member].at,
                self.dest(facts, &self.members[member]),
            );
            let reason = || {
                let (what, counter) = (
                    words::expression(facts, at),
                    words::operand(facts, self.basic.var),
                );
                format!(
                    "{what} moves in step with {counter} in {}",
                    words::the_loop(facts, self.l)
                )
            };
            let change = edits.change(at, reason).id();
            // Equal chains share one variable.
            let link = |link: &Derived| {
                let stmt = &facts.proc.code[link.at];
                (
                    stmt.op,
                    (stmt.op == Op::Sub).then_some(link.side),
                    stmt.args.get(1 - link.side).copied(),
                )
            };
            let temporary = *temporaries
                .entry(self.chain(member).map(link).collect::<Vec<_>>())
                .or_insert_with(|| {
                    let (temporary, mut code) = self.start(facts, edits, member);
                    for (at, amount) in &self.basic.increments {
                        let (op, step) = self.step(facts, edits, member, amount, &mut code);
                        edits
                            .resume(change)
                            .insert_after(*at, Stmt::binary(temporary, temporary, op, step));
                    }
                    code.into_iter()
                        .for_each(|stmt| insertions.before_loop(facts, self.l, change, stmt));
                    temporary
                });
            edits
                .resume(change)
                .replace(at, Stmt::copy(dest, temporary));
            gone.insert(at);
            last = Some(change);
        }
        let Some(change) = last else { return };
        for member in self
            .members
            .iter()
            .rev()
            .filter(|member| !needed.contains(&member.value))
        {
            let (users, is_private) = (
                &facts.users()[member.value],
                facts.escapes().is_private(self.dest(facts, member)),
            );
            let has_gone =
                |user: &User| matches!(*user, User::Stmt(at) if gone.contains(&(at as usize)));
            if is_private
                && !users.is_empty()
                && users.iter().all(has_gone)
                && gone.insert(member.at)
            {
                edits.resume(change).delete(member.at);
            }
        }
    }

    fn dest(&self, facts: &Facts, member: &Derived) -> Var {
        facts.proc.code[member.at]
            .dest
            .expect("a derived value is assigned")
    }

    /// A member's chain, to run in front of the loop, and the new variable that it ends in.
    fn start(&self, facts: &Facts, edits: &mut Edits, member: usize) -> (Var, Vec<Stmt>) {
        let (mut last, mut code) = (self.basic.var, Vec::new());
        for link in self.chain(member).collect::<Vec<_>>().into_iter().rev() {
            let mut stmt = facts.proc.code[link.at].clone();
            stmt.args[link.side] = last.into();
            last = edits.temporary(facts.proc.vars[self.dest(facts, link)].ty);
            stmt.dest = Some(last);
            code.push(stmt);
        }
        (last, code)
    }

    /// What to add to a member, or take from it, when the basic variable gains `amount`.
    fn step(
        &self,
        facts: &Facts,
        edits: &mut Edits,
        member: usize,
        amount: &Affine,
        code: &mut Vec<Stmt>,
    ) -> (Op, Operand) {
        let (mut factor, mut scales) = (1i64, Vec::new());
        for link in self.chain(member) {
            let stmt = &facts.proc.code[link.at];
            match (stmt.op, stmt.args.get(1 - link.side)) {
                (Op::Neg, _) => factor = factor.wrapping_neg(),
                (Op::Sub, _) if link.side == 1 => factor = factor.wrapping_neg(),
                (Op::Mul, Some(&Operand::Int(by))) => factor = factor.wrapping_mul(by),
                (Op::Shl, Some(&Operand::Int(count))) => factor = factor.wrapping_shl(count as u32),
                (op @ (Op::Mul | Op::Shl), Some(&by)) => scales.push((op, by)),
                _ => {}
            }
        }
        let amount = Affine::default().plus(factor, amount);
        let (op, mut step) = amount
            .as_constant()
            .map_or_else(|| (Op::Add, amount.compute(facts, edits, code)), signed);
        for (scale, by) in scales {
            step = if (step, scale) == (1.into(), Op::Mul) {
                by
            } else {
                let product = edits.temporary(Type::INT);
                code.push(Stmt::binary(product, step, scale, by));
                product.into()
            };
        }
        (op, step)
    }
}
