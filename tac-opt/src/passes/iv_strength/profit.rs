//! Which members of a family are worth reducing. It would be legal to reduce any of them.
//!
//! Reducing a member saves its statement, and the links that only it needed. It costs an addition at each increment,
//! and a copy of its chain in the preheader. If all are reduced, `iv-elim` may save the increments as well.

use rustc_hash::FxHashSet;
use tac_flow::{Facts, User};
use tac_ir::{Op, Operand};

use super::family::{Derived, Family};
use crate::loop_parts::is_invariant;
use crate::passes::iv_elim::can_replace_test;
use crate::settings::Goal;

/// Of the members that something outside the family uses, the ones that pay.
pub(super) fn members_to_reduce(facts: &Facts, goal: Goal, family: &Family) -> Vec<usize> {
    let positions = family.members.iter().map(|member| member.at).collect();
    let costs = Costs {
        facts,
        goal,
        family,
        positions,
    };
    let mut candidates: Vec<_> = (0..family.members.len())
        .filter(|&member| costs.has_outside_user(&family.members[member]))
        .collect();
    if goal != Goal::Named && costs.basic_could_go() {
        let losses: f64 = candidates
            .iter()
            .map(|&member| costs.gain(member).min(0.0))
            .sum();
        if losses + costs.gain_without_basic() > 0.0 {
            return candidates;
        }
    }
    candidates.retain(|&member| costs.gain(member) > 0.0);
    candidates
}

struct Costs<'a> {
    facts: &'a Facts<'a>,
    goal: Goal,
    family: &'a Family,
    /// The positions of the members.
    positions: FxHashSet<usize>,
}

impl Costs<'_> {
    fn is_member(&self, user: &User) -> bool {
        matches!(*user, User::Stmt(at) if self.positions.contains(&(at as usize)))
    }

    fn has_outside_user(&self, member: &Derived) -> bool {
        !self.facts.users()[member.value]
            .iter()
            .all(|user| self.is_member(user))
    }

    /// The cost of an operation at a position, in what the goal counts: products, statements, steps or cycles.
    fn of(&self, at: usize, op: Op) -> f64 {
        let facts = self.facts;
        let frequency = || facts.frequencies().of(facts.cfg().block_of(at));
        match self.goal {
            Goal::Named => f64::from(matches!(op, Op::Mul | Op::Shl)),
            Goal::Size => 1.0,
            Goal::Speed => frequency(),
            Goal::Balanced if self.will_become_shift(at) => frequency(),
            Goal::Balanced => frequency() * f64::from(op.cycles()),
        }
    }

    /// Whether `strength` can make a shift of a product, which is as cheap as a sum.
    fn will_become_shift(&self, at: usize) -> bool {
        let is_power_of_two = |arg: &Operand| arg.int().is_some_and(|int| int.count_ones() == 1);
        self.facts.header.target().has(Op::Shl)
            && self.facts.proc.code[at].args.iter().any(is_power_of_two)
    }

    /// The cost of one addition at each increment.
    fn of_stepping(&self) -> f64 {
        self.family
            .basic
            .increments
            .iter()
            .map(|&(at, _)| self.of(at, Op::Add))
            .sum()
    }

    /// The cost of one statement in the preheader.
    fn in_preheader(&self) -> f64 {
        match self.goal {
            Goal::Named => 0.0,
            Goal::Size => 1.0,
            Goal::Speed | Goal::Balanced => self
                .facts
                .frequencies()
                .of_entering(self.facts.loops().header(self.family.lp)),
        }
    }

    /// What reducing a member saves, less what it costs.
    fn gain(&self, member: usize) -> f64 {
        let code = &self.facts.proc.code;
        let users = self.facts.users();
        let chain = self.family.chain(member);
        let Derived { at, value, .. } = self.family.members[member];

        let mut saved = self.of(at, code[at].op);
        // An earlier link goes with its last user, so each of its users is credited with a share.
        let mut share = 1.0;
        for link in chain
            .clone()
            .skip(1)
            .take_while(|link| !self.has_outside_user(link))
        {
            share /= users[link.value].len() as f64;
            saved += share * self.of(link.at, code[link.at].op);
        }
        // `copy-prop` cannot remove a copy whose result flows into a join.
        if self.goal != Goal::Size && !users.only_statements(value) {
            saved -= self.of(at, Op::Copy);
        }
        saved - self.of_stepping() - self.in_preheader() * chain.count() as f64
    }

    /// Whether `iv-elim` could remove the basic variable, once no member reads it.
    fn basic_could_go(&self) -> bool {
        let Family { lp, basic, .. } = self.family;
        let mut users = basic
            .values
            .iter()
            .flat_map(|&value| &self.facts.users()[value]);
        users.all(|user| match *user {
            User::Stmt(at) => {
                let at = at as usize;
                self.is_member(user)
                    || basic.is_increment(at)
                    || can_replace_test(self.facts, *lp, at)
            }
            User::Phi(phi, _) => !is_invariant(self.facts, *lp, phi),
            User::Exit => false,
        })
    }

    /// What removing the basic variable saves.
    fn gain_without_basic(&self) -> f64 {
        if self.goal == Goal::Size {
            // A tie goes to reducing, as a statement in the preheader is often shared with those already there.
            self.of_stepping() + 0.5
        } else {
            // The new test's limit takes about two statements.
            self.of_stepping() - 2.0 * self.in_preheader()
        }
    }
}
