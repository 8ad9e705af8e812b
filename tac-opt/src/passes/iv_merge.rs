//! Induction variable merging: of two counters that step alike and start a constant apart, one will do.
//!
//! ```text
//!     i = 0                     i = 0
//!     j = 0                     j = 0
//! L1: a[i] = 0              L1: j = i
//!     b[j] = 0        =>        a[i] = 0
//!     i = i + 1                 b[j] = 0
//!     j = j + 1                 ...
//! ```
//!
//! `cse` cannot see that they are equal: it would have to assume so at the header in order to prove it at the latch.
//! This pass only states the fact, as a copy or as `j = i + 1`. `copy-prop`, `reassociate` and `dce` do the rest.

use tac_dom::Loop;
use tac_flow::{Facts, User};
use tac_ir::{Edits, Stmt};

use crate::induction::{Affine, Counter, add_or_subtract, exact};
use crate::loop_parts::header_start;
use crate::settings::Settings;
use crate::words;

/// How many counters of one loop are compared.
const MAX_COUNTERS: usize = 32;

pub(crate) fn run(facts: &Facts, _: &Settings, edits: &mut Edits) {
    for lp in facts.loops().iter() {
        let mut counters: Vec<Counter> = counters(facts, lp).take(MAX_COUNTERS).collect();
        // The first of each kind is kept, and one whose steps have to stay anyway costs nothing to keep.
        counters.sort_by_key(|counter| !is_read_after_step(facts, lp, counter));
        let mut kept: Vec<(Counter, Affine)> = Vec::new();
        for counter in counters {
            let Some(start) = counter.expanded_start(facts) else {
                continue;
            };
            let twin = kept.iter().find_map(|(other, its_start)| {
                let steps_alike = other.ty == counter.ty && other.step == counter.step;
                if !steps_alike {
                    return None;
                }
                let distance = start.clone().minus(its_start).as_constant()?;
                exact(facts, counter.ty, distance)?;
                // The sum takes the place of the step, so it pays only if the step goes.
                let pays = distance == 0 || !is_read_after_step(facts, lp, &counter);
                pays.then_some((other, distance))
            });
            match twin {
                Some((twin, distance)) => merge(facts, edits, lp, &counter, twin, distance),
                None => kept.push((counter, start)),
            }
        }
    }
}

/// Whether a statement of the loop reads the value that a counter takes to the next iteration.
fn is_read_after_step(facts: &Facts, lp: Loop, counter: &Counter) -> bool {
    let loops = facts.loops();
    let is_in_loop = |user: &User| match *user {
        User::Stmt(at) => loops.contains(lp, facts.cfg().block_of(at as usize)),
        User::Phi(..) | User::Exit => false,
    };
    let mut args = facts.ssa().args(counter.phi);
    args.any(|(pred, arg)| {
        loops.contains(lp, pred) && arg.is_some_and(|arg| facts.users()[arg].iter().any(is_in_loop))
    })
}

/// The counters of a loop that something uses. One that a callee or a pointer could see would have to stay anyway.
fn counters(facts: &Facts, lp: Loop) -> impl Iterator<Item = Counter> {
    let phis = facts.ssa().phis(facts.loops().header(lp));
    phis.filter(|&phi| !facts.users()[phi].is_empty())
        .filter_map(move |phi| Counter::of(facts, lp, phi))
        .filter(|counter| facts.escapes().is_private(counter.var))
        .filter(|counter| facts.proc.vars[counter.var].ty == counter.ty)
}

fn merge(
    facts: &Facts,
    edits: &mut Edits,
    lp: Loop,
    counter: &Counter,
    twin: &Counter,
    distance: i64,
) {
    let reason = || {
        let name = words::operand(facts, counter.var);
        let twin = words::operand(facts, twin.var);
        match distance {
            0 => format!("{name} starts and steps as {twin} does"),
            _ => format!("{name} starts {distance} from {twin}, and steps as that does"),
        }
    };
    let mut fact = Stmt::copy(counter.var, twin.var);
    if distance != 0 {
        let (op, amount) = add_or_subtract(counter.ty, distance);
        fact = Stmt::binary(counter.var, twin.var, op, amount);
    }
    let start = header_start(facts, lp);
    edits.change(start, reason).insert_first(start, fact);
}
