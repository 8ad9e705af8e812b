//! Whether a write is overwritten before anything can read it, for places whose uses the SSA overlay cannot list.
//!
//! This is a short search forward rather than a [`tac_blocks::LiveRange`], which starts from the uses: here any call or
//! load may be one.

use smallvec::{SmallVec, smallvec};
use tac_blocks::Block;
use tac_flow::Facts;

use crate::settings::Settings;

/// How many statements to look at.
const SEARCH_LIMIT: u32 = 128;

/// What a later statement does to the place.
pub(crate) enum Touch {
    Nothing,
    MayRead,
    Overwrites,
}

/// Whether every path from a statement overwrites the place before it may read it. `live_out` says whether the place
/// is read after the exit, and `touch` what the statement at a position does to it.
pub(crate) fn is_overwritten(
    facts: &Facts,
    settings: &Settings,
    at: usize,
    live_out: bool,
    touch: impl Fn(usize) -> Touch,
) -> bool {
    let cfg = facts.cfg();
    let dominators = facts.dominators();
    // A breadth-first search. The blocks before `next` have been looked at.
    let mut blocks: SmallVec<[Block; 8]> = smallvec![cfg.block_of(at)];
    let mut next = 0;
    let mut statements_left = SEARCH_LIMIT;
    'blocks: while let Some(&block) = blocks.get(next) {
        let range = cfg.range(block);
        let start = if next == 0 { at + 1 } else { range.start };
        next += 1;
        for later in start..range.end {
            match touch(later) {
                Touch::Overwrites => continue 'blocks,
                Touch::MayRead => return false,
                Touch::Nothing if statements_left == 0 => return false,
                Touch::Nothing => statements_left -= 1,
            }
        }
        for &succ in cfg.succs(block) {
            let is_read_at_exit = succ == cfg.exit() && live_out;
            // In the next iteration, `a[i]` may mean another cell.
            let goes_back = dominators.rank(succ) <= dominators.rank(block);
            if settings.local || is_read_at_exit || goes_back {
                return false;
            }
            if !blocks.contains(&succ) {
                blocks.push(succ);
            }
        }
    }
    true
}
