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
//! Both halves keep their tests, so the loop need not be counted. This pass takes the first step, and `rename`,
//! `copy-prop`, `sink` and `coalesce` the second.

use tac_dom::Loop;
use tac_flow::{Facts, User};
use tac_ir::{Edits, Item};

use super::copy_prop::copied;
use crate::duplicate::{Spot, from_header, iteration, replace, size};
use crate::edge_insertions::latches;
use crate::settings::{Goal, Settings};
use crate::words;

/// In a level, how many statements are worth copying for each copy that it may save.
const FOR_A_COPY: usize = 16;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (loops, mut room) = (facts.loops(), settings.growth_budget);
    for l in loops.iter().filter(|&l| loops.is_inner(l)) {
        let (copies, growth) = (carried_copies(facts, l), size(facts, loops.blocks(l)));
        let Some(&first) = copies.first() else {
            continue;
        };
        if growth > room || (settings.goal != Goal::Named && growth > FOR_A_COPY * copies.len()) {
            edits.held_back(first, || {
                "a second body would be too much code for the copies that it saves".into()
            });
        } else {
            room -= growth;
            double(facts, edits, l, first);
        }
    }
}

/// The copies that hand a value of each iteration on to the next.
fn carried_copies(facts: &Facts, l: Loop) -> Vec<usize> {
    let (ssa, loops, header) = (facts.ssa(), facts.loops(), facts.loops().header(l));
    let mut latches = latches(facts, l);
    let (Some(latch), None) = (latches.next(), latches.next()) else {
        return Vec::new();
    };
    let is_carried = |&at: &usize| {
        copied(facts, at)
            .zip(ssa.def_at(at))
            .is_some_and(|(source, copy)| {
                let comes_round =
                    |user: &User| matches!(*user, User::Phi(phi, _) if ssa.block(phi) == header);
                loops.contains(l, ssa.block(source)) && facts.users()[copy].iter().any(comes_round)
            })
    };
    let always = loops
        .blocks(l)
        .iter()
        .filter(|&&block| facts.dominators().dominates(block, latch));
    always
        .flat_map(|&block| facts.cfg().range(block))
        .filter(is_carried)
        .collect()
}

/// Both halves are copies, in the place of the header, so that every way into the old loop meets the first.
fn double(facts: &Facts, edits: &mut Edits, l: Loop, copy: usize) {
    let ((blocks, next), halves, mut items) = (
        from_header(facts, l),
        [edits.label(), edits.label()],
        Vec::new(),
    );
    for (own, other, next) in [
        (halves[0], halves[1], Spot::Label(halves[1])),
        (halves[1], halves[0], next),
    ] {
        items.push(Item::Label(own));
        items.extend(iteration(
            facts,
            edits,
            l,
            Spot::Label(other),
            Some(next),
            |ending| ending,
        ));
    }
    let reason = || {
        format!(
            "with two iterations in one, {} can do without this copy",
            words::the_loop(facts, l)
        )
    };
    replace(facts, &mut edits.change(copy, reason), &blocks, items);
}
