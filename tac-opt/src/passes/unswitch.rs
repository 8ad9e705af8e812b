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

use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Edits, Item, Stmt};

use crate::duplicate::{
    Ending, Spot, copy_iteration, from_header, replace, size, spot_after, unchanged,
};
use crate::loop_parts::{header_start, is_invariant};
use crate::must_execute::must_execute;
use crate::settings::{Goal, Settings};
use crate::words;

/// A loop that is too large to copy is still searched if it has at most this many blocks, so that `--explain` can say so.
const MAX_EXPLAINED: usize = 64;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let loops = facts.loops();
    let max_size = max_size(settings.goal);
    let mut budget = settings.growth_budget;
    let mut last_unswitched = None;
    for lp in loops.iter() {
        // A loop inside one that has been replaced by two copies is no longer there.
        if last_unswitched.is_some_and(|outer| loops.encloses(outer, lp)) {
            continue;
        }
        if loops.blocks(lp).len() > max_size.max(MAX_EXPLAINED) {
            continue;
        }
        let test = branches(facts, lp)
            .find(|&at| pays_to_move(&facts.proc.code[at]) && may_test_in_front(facts, lp, at));
        let Some(test) = test else { continue };
        let growth = size(facts, loops.blocks(lp));
        if growth > max_size.min(budget) {
            edits.held_back(test, || {
                "the test never changes in the loop, but a second loop would be too much code"
                    .into()
            });
            continue;
        }
        budget -= growth;
        last_unswitched = Some(lp);
        unswitch(facts, edits, lp, test);
    }
}

/// The positions of a loop's two-way branches.
fn branches<'a>(facts: &Facts<'a>, lp: Loop) -> impl Iterator<Item = usize> + use<'a> {
    let cfg = facts.cfg();
    let blocks = facts.loops().blocks(lp).iter();
    blocks
        .filter(move |&&block| cfg.succs(block).len() == 2)
        .map(move |&block| cfg.range(block).end - 1)
}

/// Whether a branch may be decided once, in front of a loop.
fn may_test_in_front(facts: &Facts, lp: Loop, at: usize) -> bool {
    // `if c goto L2; c = 1 - c` goes another way in each iteration. So may a test of a formal by name, which
    // gets a new value each time it is read.
    let mut operands = facts.ssa().uses(at).iter().flatten();
    if !operands.all(|&value| is_invariant(facts, lp, value)) {
        return false;
    }
    // In Bril it is a trap to test an unset variable, and the loop might never have come to the test.
    !facts.may_fail(at) || must_execute(facts, facts.loops().header(lp), at)
}

/// Profit: a test of constants is left to `fold`, which needs no second loop.
fn pays_to_move(branch: &Stmt) -> bool {
    branch.uses().next().is_some()
}

/// Profit: how many statements a loop may have, to be worth a second copy.
fn max_size(goal: Goal) -> usize {
    match goal {
        Goal::Named => 2000,
        Goal::Speed => 100,
        Goal::Balanced | Goal::Size => 16,
    }
}

/// Both loops are copies, in the place of the header, so that every way into the old loop meets the test.
fn unswitch(facts: &Facts, edits: &mut Edits, lp: Loop, test: usize) {
    let blocks = from_header(facts, lp);
    let start = header_start(facts, lp);
    let branch = &facts.proc.code[test];
    let copy = |edits: &mut Edits, jumps: bool, next: Option<Spot>| {
        let ending = |ending: Ending| ending.with_outcome(test, jumps);
        copy_iteration(facts, edits, lp, Spot::At(start), next, ending, unchanged)
    };

    let if_taken = edits.label();
    let mut items = vec![Item::Stmt(Stmt::branch(
        branch.test,
        branch.args.clone(),
        if_taken,
    ))];
    items.extend(copy(edits, false, None));
    items.push(Item::Label(if_taken));
    items.extend(copy(edits, true, Some(spot_after(facts, &blocks))));

    let reason = || {
        format!(
            "{} never changes in the loop at {}",
            words::expression(facts, test),
            words::line(facts, start)
        )
    };
    replace(facts, &mut edits.change(test, reason), &blocks, items);
}
