//! Tail duplication: replace a jump by a copy of the short code that it leads to.
//!
//! ```text
//!     x = 1                       x = 1
//!     goto L2                     y = x + n
//! L1: x = 2             =>        return y
//! L2: y = x + n               L1: x = 2
//!     return y                    y = x + n
//!                                 return y
//! ```
//!
//! The copy runs just what the jump led to, so it is always legal, and the conditions here are about profit. The most
//! frequent jumps come first. A copy of a loop's header can give the loop a second entry, which hides it from the loop
//! passes, so the levels run this after them.

use tac_blocks::Block;
use tac_flow::Facts;
use tac_ir::{Edits, Op};

use crate::duplicate::{Ending, Spot, copy_blocks, size, unchanged};
use crate::settings::{Goal, Settings};
use crate::words;

/// How many statements to copy for a jump that runs once in a call, and for one in a loop.
const MAX_OUTSIDE_LOOPS: usize = 8;
const MAX_IN_LOOPS: usize = 20;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let cfg = facts.cfg();
    let frequencies = facts.frequencies();
    let mut blocks: Vec<_> = cfg
        .blocks()
        .filter(|&block| ends_in_costly_jump(facts, block))
        .collect();
    blocks.sort_by(|&one, &other| frequencies.of(other).total_cmp(&frequencies.of(one)));

    let mut budget = settings.growth_budget;
    for block in blocks {
        let max_size = max_size(facts, settings.goal, block).min(budget);
        let Some(tail) = tail_after(facts, block, max_size) else {
            continue;
        };
        budget -= size(facts, &tail);
        replace_jump(facts, edits, cfg.range(block).end - 1, &tail);
    }
}

/// Whether a block ends in a `goto` that may run, and that `jumps` cannot simply delete.
fn ends_in_costly_jump(facts: &Facts, block: Block) -> bool {
    let cfg = facts.cfg();
    let end = cfg.range(block).end;
    if facts.proc.code[end - 1].op != Op::Jump || !facts.dominators().is_reachable(block) {
        return false;
    }
    let goes_to_next_statement = cfg.range(cfg.succs(block)[0]).start == end;
    !goes_to_next_statement
}

/// How many statements a block's jump is worth.
fn max_size(facts: &Facts, goal: Goal, block: Block) -> usize {
    if goal == Goal::Named || facts.loops().nesting(block) > 0 {
        MAX_IN_LOOPS
    } else {
        MAX_OUTSIDE_LOOPS
    }
}

/// The blocks that follow one, up to the first branch or return. A copy that ended otherwise would need the jump again.
fn tail_after(facts: &Facts, mut block: Block, max_size: usize) -> Option<Vec<Block>> {
    let cfg = facts.cfg();
    let mut tail = Vec::new();
    let mut size = 0;
    while let Ending::Goes(_) = Ending::of(facts, block) {
        block = cfg.succs(block)[0];
        if block == cfg.exit() {
            return None;
        }
        // This also ends the walk round a cycle of jumps, since every block has a statement.
        size += cfg.range(block).len();
        if size > max_size {
            return None;
        }
        tail.push(block);
    }
    Some(tail)
}

fn replace_jump(facts: &Facts, edits: &mut Edits, jump: usize, tail: &[Block]) {
    let start = |block: Block| facts.cfg().range(block).start;
    let last = tail[tail.len() - 1];
    // A branch back into the tail goes to the original, or the copy would be a second loop.
    let last_ending = Ending::of(facts, last).map(|spot| match spot {
        Spot::At(at) if tail.iter().any(|&block| start(block) == at) => {
            Spot::Label(edits.label_at(at))
        }
        _ => spot,
    });
    let ending = |block| {
        if block == last {
            last_ending
        } else {
            Ending::of(facts, block)
        }
    };
    let copy = copy_blocks(
        facts,
        edits,
        tail,
        Some(Spot::At(jump + 1)),
        ending,
        unchanged,
    );

    let reason = || {
        format!(
            "a copy of the code at {} saves the jump",
            words::line(facts, start(tail[0]))
        )
    };
    let mut change = edits.change(jump, reason);
    change.delete(jump);
    for item in copy {
        change.insert_after(jump, item);
    }
}
