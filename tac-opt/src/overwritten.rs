//! Whether a write is overwritten before anything can read it, for places whose uses the SSA overlay cannot list.

use smallvec::{SmallVec, smallvec};
use tac_blocks::Block;
use tac_flow::Facts;

use crate::settings::Settings;

/// How many statements to look at.
const REACH: u32 = 128;

/// What a later statement does to the place.
pub(crate) enum Touch {
    Nothing,
    MayRead,
    Overwrites,
}

/// Looks along every path from a statement. It gives up at a back edge, beyond which an address may mean another cell.
pub(crate) fn is_overwritten(
    facts: &Facts,
    settings: &Settings,
    at: usize,
    live_out: bool,
    touch: impl Fn(usize) -> Touch,
) -> bool {
    let (cfg, dominators) = (facts.cfg(), facts.dominators());
    let (mut blocks, mut next, mut reach): (SmallVec<[Block; 8]>, _, _) =
        (smallvec![cfg.block_of(at)], 0, REACH);
    'paths: while let Some(&block) = blocks.get(next) {
        let range = cfg.range(block);
        let start = if next == 0 { at + 1 } else { range.start };
        next += 1;
        for later in start..range.end {
            match (touch(later), reach.checked_sub(1)) {
                (Touch::Overwrites, _) => continue 'paths,
                (Touch::Nothing, Some(left)) => reach = left,
                _ => return false,
            }
        }
        for &succ in cfg.succs(block) {
            if settings.local
                || (succ == cfg.exit() && live_out)
                || dominators.rank(succ) <= dominators.rank(block)
            {
                return false;
            }
            blocks.extend((!blocks.contains(&succ)).then_some(succ));
        }
    }
    true
}
