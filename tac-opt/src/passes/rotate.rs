//! Loop rotation: test a loop at its bottom, behind one test at its top.
//!
//! ```text
//! L1: if i >= n goto L2           if i >= n goto L2
//!     i = i + 1           =>  L3: i = i + 1
//!     goto L1                     if i < n goto L3
//! L2:                         L2:
//! ```
//!
//! A copy of the header takes the place of a jump to it. Afterwards the entries go to one of the two, and the latches
//! to the other. Each iteration saves a jump. The body is also sure to run once the loop is entered, so `licm` can move
//! more of it.

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Edits, Label, Op};

use crate::duplicate::{Ending, Spot, copy_blocks, unchanged};
use crate::loop_parts::{entries, is_exiting, latches};
use crate::settings::{Goal, Settings};
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let mut budget = settings.growth_budget;
    let mut is_rewritten = vec![false; facts.proc.code.len()];
    for lp in facts.loops().iter().rev() {
        if !is_tested_at_top(facts, lp) {
            continue;
        }
        let header = facts.loops().header(lp);
        let jumps = Jumps::of(facts, header, latches(facts, lp))
            .or_else(|| Jumps::of(facts, header, entries(facts, lp)));
        let Some(jumps) = jumps else { continue };
        let range = facts.cfg().range(header);
        let growth = range.len() - 1;
        if growth > max_growth(settings.goal).min(budget) {
            edits.held_back(range.end - 1, || {
                "rotating the loop would copy too much code".into()
            });
            continue;
        }
        // `if c goto L1 else goto L2` may close two loops, and a second rewrite would undo the first.
        if jumps.others.iter().any(|&at| is_rewritten[at]) {
            continue;
        }
        for &at in &jumps.others {
            is_rewritten[at] = true;
        }
        budget -= growth;
        rotate(facts, edits, header, &jumps);
    }
}

/// Profit: whether the header tests for the end, and some latch does not. Otherwise rotating saves no jump.
fn is_tested_at_top(facts: &Facts, lp: Loop) -> bool {
    is_exiting(facts, lp, facts.loops().header(lp))
        && !latches(facts, lp).all(|latch| is_exiting(facts, lp, latch))
}

/// Profit: how many statements one rotation may add.
fn max_growth(goal: Goal) -> usize {
    match goal {
        Goal::Named => usize::MAX,
        Goal::Speed => 24,
        Goal::Balanced | Goal::Size => 8,
    }
}

/// The positions of the jumps that will go to the copy of the header.
struct Jumps {
    /// A `goto`, which gives way to the copy. It has one target, so no other loop can claim it.
    replaced: usize,
    /// Jumps and branches that get the copy's label.
    others: Vec<usize>,
}

impl Jumps {
    /// The jumps of a loop's latches, or of its entries, if all of those can be sent to a copy.
    fn of(facts: &Facts, header: Block, sources: impl Iterator<Item = Block>) -> Option<Self> {
        let code = &facts.proc.code;
        let start = facts.cfg().range(header).start;
        let mut others = Vec::new();
        for source in sources {
            // A source that falls into the header has no jump to redirect. It would still reach the old header, and the
            // loop would keep both tests. The procedure's entry, which has no statements, is such a source.
            let last = facts.cfg().range(source).next_back()?;
            if last + 1 == start && code[last].falls_through() {
                return None;
            }
            others.push(last);
        }
        // In the place of `if c goto L1`, the copy would run whether or not `c` holds.
        let index = others.iter().rposition(|&at| code[at].op == Op::Jump)?;
        let replaced = others.remove(index);
        Some(Self { replaced, others })
    }
}

fn rotate(facts: &Facts, edits: &mut Edits, header: Block, jumps: &Jumps) {
    let start = facts.cfg().range(header).start;
    let next = Spot::At(jumps.replaced + 1);
    let copy = copy_blocks(
        facts,
        edits,
        &[header],
        Some(next),
        |block| Ending::of(facts, block),
        unchanged,
    );
    let copy_label = if jumps.others.is_empty() {
        None
    } else {
        Some(edits.label())
    };

    let reason = || {
        format!(
            "the loop at {} is now tested at its bottom",
            words::line(facts, start)
        )
    };
    let mut change = edits.change(jumps.replaced, reason);
    let is_header = |label: Label| facts.proc.labels.position(label) == Some(start);
    for &at in &jumps.others {
        let mut stmt = facts.proc.code[at].clone();
        for way in [&mut stmt.target, &mut stmt.otherwise] {
            if way.is_some_and(is_header) {
                *way = copy_label;
            }
        }
        change.replace(at, stmt);
    }
    change.delete(jumps.replaced);
    if let Some(label) = copy_label {
        change.insert_after(jumps.replaced, label);
    }
    for item in copy {
        change.insert_after(jumps.replaced, item);
    }
}
