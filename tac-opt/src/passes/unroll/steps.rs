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

use tac_flow::Facts;
use tac_ir::{Edits, Op, Stmt, Var};

use crate::induction::{Basic, Counted, add_or_subtract};
use crate::loop_parts::{is_used_outside, positions};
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
        let is_read = positions(facts, counted.lp)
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
        let Self {
            facts, increment, ..
        } = *self;
        let counter = self.counted.counter;
        let ty = facts.proc.vars[counter.var].ty;
        let distance = counter.ty.sum(self.lag, counter.step);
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
            add_or_subtract(counter.ty, distance)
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
    let var = counted.counter.var;
    let escapes = facts.escapes();
    let basic = Basic::of(facts, counted.lp, var)?;
    let [(increment, _)] = basic.increments[..] else {
        return None;
    };
    // With an increment under an `if`, the lag would not be known.
    if basic.values.len() != 2 {
        return None;
    }
    // A pointer, a callee or an argument by name would see the counter itself.
    if escapes.in_memory(var) {
        return None;
    }
    for at in positions(facts, counted.lp) {
        let stmt = &facts.proc.code[at];
        if facts.is_volatile(stmt) || escapes.may_read(facts.effects, facts.proc, stmt, var) {
            return None;
        }
    }
    // So would the code after a `break`.
    let is_dead_afterwards = escapes.is_private(var)
        && !basic
            .values
            .iter()
            .any(|&value| is_used_outside(facts, counted.lp, value));
    (counted.only_exit(facts).is_some() || is_dead_afterwards).then_some(increment)
}
