//! Loop unswitching: make a test that never changes once, and choose between two loops that do without it.
//!
//! ```text
//! L1: if c goto L2                if c goto L4
//!     s = s + i               L3: s = s + i
//! L2: i = i + 1         =>        i = i + 1
//!     if i < n goto L1            if i < n goto L3
//!                                 goto L5
//!                             L4: i = i + 1
//!                                 if i < n goto L4
//!                             L5:
//! ```
//!
//! One run takes one test out of each nest. Moving the test's operands out first is `licm`'s job.

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Edits, Item, Stmt};

use crate::duplicate::{Ending, Spot, from_header, iteration, replace, size};
use crate::must_execute::must_execute;
use crate::settings::{Goal, Settings};
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (loops, mut room, mut done) = (facts.loops(), settings.growth_budget, None);
    let most = match settings.goal {
        Goal::Named => 2000,
        Goal::Speed => 100,
        Goal::Balanced | Goal::Size => 16,
    };
    for l in loops.iter() {
        if done.is_some_and(|outer| loops.encloses(outer, l))
            || loops.blocks(l).len() > most.max(64)
        {
            continue;
        }
        let Some(test) = loops
            .blocks(l)
            .iter()
            .find_map(|&block| invariant_test(facts, l, block))
        else {
            continue;
        };
        let growth = size(facts, loops.blocks(l));
        if growth > most.min(room) {
            edits.held_back(test, || {
                "the test never changes in the loop, but a second loop would be too much code"
                    .into()
            });
        } else {
            (room, done) = (room - growth, Some(l));
            unswitch(facts, edits, l, test);
        }
    }
}

/// The position of a block's branch, if a loop never changes its operands and it may be made in front of that.
fn invariant_test(facts: &Facts, l: Loop, block: Block) -> Option<usize> {
    let at = (facts.cfg().succs(block).len() == 2).then(|| facts.cfg().range(block).end - 1)?;
    let (stmt, ssa) = (&facts.proc.code[at], facts.ssa());
    let is_invariant = ssa
        .uses(at)
        .iter()
        .flatten()
        .all(|&value| !facts.loops().contains(l, ssa.block(value)));
    let is_safe = || !facts.may_fail(at) || must_execute(facts, facts.loops().header(l), at);
    (is_invariant && stmt.uses().next().is_some() && !facts.is_volatile(stmt) && is_safe())
        .then_some(at)
}

/// Both loops are copies, in the place of the header, so that every way into the old loop meets the test.
fn unswitch(facts: &Facts, edits: &mut Edits, l: Loop, test: usize) {
    let (cfg, header) = (facts.cfg(), facts.loops().header(l));
    let ((blocks, next), start) = (from_header(facts, l), cfg.range(header).start);
    let second = edits.label();
    let mut items = vec![Item::Stmt(Stmt::branch(
        facts.proc.code[test].test,
        facts.proc.code[test].args.clone(),
        second,
    ))];
    for (jumps, next) in [(false, None), (true, Some(next))] {
        let ending = |ending: Ending| ending.decided(|at| (at == test).then_some(jumps));
        items.extend(jumps.then_some(Item::Label(second)));
        items.extend(iteration(facts, edits, l, Spot::At(start), next, ending));
    }
    let reason = || {
        format!(
            "{} never changes in the loop at {}",
            words::expression(facts, test),
            words::line(facts, start)
        )
    };
    replace(facts, &mut edits.change(test, reason), &blocks, items);
}
