//! Modulo variable expansion, after Lam: run a loop's body twice over, so that a new value and the old one can take
//! turns in two variables, where one iteration has to copy.
//!
//! ```text
//! L1: c = a + b               L1: c = a + b               L1: a = a + b
//!     a = b                       a = b                       if a >= n goto L2
//!     b = c             =>        b = c             =>        b = b + a
//!     if c < n goto L1            if c >= n goto L2           if b < n goto L1
//! L2:                             c = a + b               L2:
//!                                 ...
//! ```
//!
//! Both halves keep their tests, so this is legal for any loop. This pass takes the first step, and `rename`,
//! `copy-prop`, `sink` and `coalesce` the second.

use tac_dom::Loop;
use tac_flow::{Facts, User};
use tac_ir::{Edits, Item};

use super::copy_prop::copied;
use crate::duplicate::{Spot, copy_iteration, from_header, replace, size, spot_after, unchanged};
use crate::loop_parts::{is_invariant, latches, only};
use crate::settings::{Goal, Settings};
use crate::words;

/// In a level, how many statements are worth adding for each copy that they may save.
const GROWTH_PER_COPY: usize = 16;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let loops = facts.loops();
    let mut budget = settings.growth_budget;
    for lp in loops.iter().filter(|&lp| loops.is_inner(lp)) {
        let copies = carried_copies(facts, lp);
        let Some(&first) = copies.first() else {
            continue;
        };
        let growth = size(facts, loops.blocks(lp));
        let pays = settings.goal == Goal::Named || growth <= GROWTH_PER_COPY * copies.len();
        if !pays || growth > budget {
            edits.held_back(first, || {
                "a second body would be too much code for the copies that it saves".into()
            });
            continue;
        }
        budget -= growth;
        double(facts, edits, lp, first);
    }
}

/// The copies that run in every iteration, and hand one of its values on to the next.
fn carried_copies(facts: &Facts, lp: Loop) -> Vec<usize> {
    let Some(latch) = only(latches(facts, lp)) else {
        return Vec::new();
    };
    let blocks = facts.loops().blocks(lp).iter();
    blocks
        .filter(|&&block| facts.dominators().dominates(block, latch))
        .flat_map(|&block| facts.cfg().range(block))
        .filter(|&at| is_carried_copy(facts, lp, at))
        .collect()
}

fn is_carried_copy(facts: &Facts, lp: Loop, at: usize) -> bool {
    let Some(source) = copied(facts, at) else {
        return false;
    };
    let Some(result) = facts.ssa().def_at(at) else {
        return false;
    };
    let header = facts.loops().header(lp);
    let is_next_iteration =
        |user: &User| matches!(*user, User::Phi(phi, _) if facts.ssa().block(phi) == header);
    !is_invariant(facts, lp, source) && facts.users()[result].iter().any(is_next_iteration)
}

/// Both halves are copies, in the place of the header, so that every way into the old loop meets the first.
fn double(facts: &Facts, edits: &mut Edits, lp: Loop, copy: usize) {
    let blocks = from_header(facts, lp);
    let half = |edits: &mut Edits, onward: Spot, next: Spot| {
        copy_iteration(
            facts,
            edits,
            lp,
            onward,
            Some(next),
            |ending| ending,
            unchanged,
        )
    };
    let first = edits.label();
    let second = edits.label();
    let mut items = vec![Item::Label(first)];
    items.extend(half(edits, Spot::Label(second), Spot::Label(second)));
    items.push(Item::Label(second));
    items.extend(half(edits, Spot::Label(first), spot_after(facts, &blocks)));

    let reason = || {
        format!(
            "with two iterations in one, {} can do without this copy",
            words::the_loop(facts, lp)
        )
    };
    replace(facts, &mut edits.change(copy, reason), &blocks, items);
}
