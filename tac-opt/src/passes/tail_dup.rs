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
//! The copy has to end in a branch or a return, or it would need the jump again. The most frequent jumps come first.
//! A copy of a loop's header can give the loop a second entry, which hides it from the loop passes, so this comes last.

use tac_blocks::Block;
use tac_flow::Facts;
use tac_ir::{Edits, Op};

use crate::duplicate::{Ending, Spot, duplicate, size};
use crate::settings::{Goal, Settings};
use crate::words;

/// How many statements to copy for a jump that runs once in a call, and for one in a loop.
const MOST: [usize; 2] = [8, 20];

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (cfg, frequencies, mut room) = (facts.cfg(), facts.frequencies(), settings.growth_budget);
    let jumps = |&block: &Block| {
        facts.dominators().is_reachable(block)
            && facts.proc.code[cfg.range(block).end - 1].op == Op::Jump
    };
    let mut blocks: Vec<_> = cfg.blocks().filter(jumps).collect();
    blocks.sort_by(|&one, &other| frequencies.of(other).total_cmp(&frequencies.of(one)));
    for block in blocks {
        let jump = cfg.range(block).end - 1;
        let most = MOST
            [usize::from(settings.goal == Goal::Named || facts.loops().nesting(block) > 0)]
        .min(room);
        let Some(tail) =
            tail(facts, block, most).filter(|tail| cfg.range(tail[0]).start != jump + 1)
        else {
            continue;
        };
        room -= size(facts, &tail);
        // A branch back into the tail goes to the original, or the copy would be a second loop.
        let is_copied = |at| tail.iter().any(|&block| cfg.range(block).start == at);
        let last = Ending::of(facts, tail[tail.len() - 1]).map(|spot| match spot {
            Spot::At(at) if is_copied(at) => Spot::Label(edits.label_at(at)),
            _ => spot,
        });
        let ending = |block, ending| {
            if Some(&block) == tail.last() {
                last
            } else {
                ending
            }
        };
        let copy = duplicate(facts, edits, &tail, Some(Spot::At(jump + 1)), ending);
        let reason = || {
            format!(
                "a copy of the code at {} saves the jump",
                words::line(facts, cfg.range(tail[0]).start)
            )
        };
        let mut change = edits.change(jump, reason);
        change.delete(jump);
        copy.into_iter()
            .for_each(|item| _ = change.insert_after(jump, item));
    }
}

/// The blocks that follow one, up to the first branch or return.
fn tail(facts: &Facts, mut block: Block, mut most: usize) -> Option<Vec<Block>> {
    let mut tail = Vec::new();
    while let Ending::Goes(_) = Ending::of(facts, block) {
        block = Some(facts.cfg().succs(block)[0])
            .filter(|&next| next != facts.cfg().exit() && !tail.contains(&next))?;
        most = most.checked_sub(facts.cfg().range(block).len())?;
        tail.push(block);
    }
    Some(tail)
}
