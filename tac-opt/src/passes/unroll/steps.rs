//! Stepping the counter once for several copies of a loop's body.
//!
//! ```text
//! call f(i)           call f(i)
//! i = i + 1           t1 = i + 1
//! call f(i)     =>    call f(t1)
//! i = i + 1           t2 = i + 2
//! call f(i)           call f(t2)
//! i = i + 1           i = i + 3
//! ```
//!
//! In between the counter lags behind, and a temporary stands in for it. So each copy keeps its own step if anything
//! could see the counter there: a callee, a pointer, or the code after a `break`.

use tac_flow::{Facts, User, Val};
use tac_ir::{Edits, Op, Stmt, Var};

use crate::induction::{Basic, Counted, signed};
use crate::settings::{Goal, Settings};

/// The counter of a loop, on its way through the copies.
pub(super) struct Steps<'a> {
    facts: &'a Facts<'a>,
    counted: &'a Counted,
    /// The position of the counter's only assignment, if the copies may share it.
    increment: Option<usize>,
    /// Whether the body reads the counter, other than to step and test it.
    is_read: bool,
    /// How far the counter is behind, and the variable that has its true value.
    lag: i64,
    holder: Var,
}

impl<'a> Steps<'a> {
    pub(super) fn new(facts: &'a Facts<'a>, settings: &Settings, counted: &'a Counted) -> Self {
        // A level leaves this to `algebra` and `dce`, which see the uses too.
        let increment = if settings.goal == Goal::Named {
            sharable_increment(facts, counted)
        } else {
            None
        };
        let holder = counted.counter.var;
        let reads = |at: usize| facts.proc.code[at].uses().any(|var| var == holder);
        let is_read = positions(facts, counted)
            .any(|at| Some(at) != increment && at != counted.test && reads(at));
        Self {
            facts,
            counted,
            increment,
            is_read,
            lag: 0,
            holder,
        }
    }

    /// The copy whose test is the first to follow the increment of this one.
    pub(super) fn next_test(&self, copy: u64) -> u64 {
        let steps_first = self
            .increment
            .is_some_and(|at| self.facts.precedes(at, self.counted.test));
        if steps_first { copy } else { copy + 1 }
    }

    /// How to rewrite the statements of the next copy. If it `catches_up`, its increment assigns the counter itself.
    pub(super) fn next_copy(
        &mut self,
        edits: &mut Edits,
        catches_up: bool,
    ) -> impl Fn(usize, Stmt) -> Option<Stmt> + use<'a> {
        let (facts, counter, increment) = (self.facts, self.counted.counter, self.increment);
        let ty = facts.proc.vars[counter.var].ty;
        let distance = self.lag.wrapping_add(counter.step);
        let is_needed = increment.is_some() && (catches_up || self.is_read);
        let before = self.holder;
        let after = if is_needed && !catches_up {
            edits.temporary(ty)
        } else {
            counter.var
        };
        self.holder = after;
        self.lag = if catches_up { 0 } else { distance };
        // Bril can only add to a pointer.
        let (op, amount) = if ty.pointee().is_some() {
            (Op::Add, distance.into())
        } else {
            signed(distance)
        };
        move |at, mut stmt| {
            if Some(at) == increment {
                return is_needed
                    .then(|| Stmt::binary(after, counter.var, op, amount).at_line(stmt.line));
            }
            for (arg, &value) in stmt.args.iter_mut().zip(facts.ssa().uses(at)) {
                if *arg == counter.var.into() {
                    *arg = if value == Some(counter.phi) {
                        before.into()
                    } else {
                        after.into()
                    };
                }
            }
            Some(stmt)
        }
    }
}

/// The counter's only assignment in the loop, if nothing would notice that the counter lags behind.
fn sharable_increment(facts: &Facts, counted: &Counted) -> Option<usize> {
    let (var, escapes) = (counted.counter.var, facts.escapes());
    let basic = Basic::of(facts, counted.l, var)?;
    let [(increment, _)] = basic.increments[..] else {
        return None;
    };
    if basic.values.len() != 2 || escapes.in_memory(var) {
        return None;
    }
    for at in positions(facts, counted) {
        let stmt = &facts.proc.code[at];
        if facts.is_volatile(stmt) || escapes.may_read(facts.effects, facts.proc, stmt, var) {
            return None;
        }
    }
    let is_dead_afterwards = escapes.is_private(var)
        && !basic
            .values
            .iter()
            .any(|&value| is_used_after(facts, counted, value));
    (counted.only_exit(facts).is_some() || is_dead_afterwards).then_some(increment)
}

fn is_used_after(facts: &Facts, counted: &Counted, value: Val) -> bool {
    facts.users()[value].iter().any(|user| match *user {
        User::Stmt(at) => !facts
            .loops()
            .contains(counted.l, facts.cfg().block_of(at as usize)),
        User::Phi(phi, _) => !facts.loops().contains(counted.l, facts.ssa().block(phi)),
        User::Exit => true,
    })
}

fn positions<'a>(facts: &'a Facts, counted: &Counted) -> impl Iterator<Item = usize> + use<'a> {
    let cfg = facts.cfg();
    facts
        .loops()
        .blocks(counted.l)
        .iter()
        .flat_map(move |&block| cfg.range(block))
}
