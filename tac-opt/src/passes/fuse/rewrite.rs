//! Writing two loops as one.
//!
//! ```text
//!     the code that stood between them
//! L1: the first loop, up to its test
//!     the second loop, up to and with its test
//!     the rest of the first loop
//!     the rest of the second loop
//!     goto L1
//! ```

use tac_blocks::Block;
use tac_ir::{Edits, Item, Stmt};

use super::neighbours::Neighbours;
use crate::duplicate::{Ending, Spot, body, copy_blocks, rename_variable, replace, spot_after};
use crate::loop_parts::{header_start, is_inside};
use crate::words;

pub(super) fn fuse(pair: &Neighbours, edits: &mut Edits) {
    let Neighbours {
        facts,
        first,
        second,
        ..
    } = pair;
    let counter = first.counter.var;
    let redundant_increment = pair.redundant_increment();
    let mut items: Vec<Item> = Vec::new();

    // If the loops have one counter but cannot share its increment, the first gets a counter of its own.
    let mut new_counter = None;
    if pair.share_counter() && redundant_increment.is_none() {
        let temporary = edits.temporary(facts.proc.vars[counter].ty);
        items.push(Stmt::copy(temporary, counter).into());
        new_counter = Some(temporary);
    }
    let redundant_restart = if redundant_increment.is_some() {
        restart(pair)
    } else {
        None
    };
    for at in pair.between.iter().flat_map(|&block| body(facts, block)) {
        if Some(at) != redundant_restart {
            items.push(facts.proc.code[at].clone().into());
        }
    }

    let [first_before, first_after] = first.halves(facts);
    let [second_before, second_after] = second.halves(facts);
    let blocks = [first_before, second_before, first_after, second_after].concat();
    let old_blocks = [&blocks[..], &pair.between].concat();
    let rewrite = |at, mut stmt: Stmt| {
        if Some(at) == redundant_increment {
            return None;
        }
        if let Some(new_counter) = new_counter
            && is_inside(facts, first.lp, at)
        {
            rename_variable(&mut stmt, counter, new_counter);
        }
        Some(stmt)
    };
    let next = spot_after(facts, &old_blocks);
    items.extend(copy_blocks(
        facts,
        edits,
        &blocks,
        Some(next),
        |block| fused_ending(pair, block),
        rewrite,
    ));

    let reason = || {
        let earlier = words::the_loop(facts, first.lp);
        let later = words::the_loop(facts, second.lp);
        format!("{later} runs as often as {earlier}, and needs nothing from its later iterations")
    };
    replace(
        facts,
        &mut edits.change(second.test, reason),
        &old_blocks,
        items,
    );
}

/// The position of the `j = 1` that starts the second loop, if it only gives `j` what the first loop started with.
fn restart(pair: &Neighbours) -> Option<usize> {
    let ssa = pair.facts.ssa();
    let start = pair.second.counter.start?;
    let is_assigned_twice = pair.between.contains(&ssa.block(ssa.previous(start)?));
    if is_assigned_twice || pair.facts.users()[start].len() != 1 {
        return None;
    }
    ssa.assigned_at(start)
}

/// How a block ends in the fused loop.
fn fused_ending(pair: &Neighbours, block: Block) -> Ending {
    let Neighbours {
        facts,
        first,
        second,
        ..
    } = pair;
    let first_header = Spot::At(header_start(facts, first.lp));
    let second_header = Spot::At(header_start(facts, second.lp));
    let last = facts.cfg().range(block).end - 1;
    if last == first.test {
        return Ending::Goes(second_header);
    }
    let (rest_of_first, _) = first.ways(facts);
    let (rest_of_second, _) = second.ways(facts);
    let mut ending = Ending::of(facts, block);
    if last == second.test {
        ending = ending.redirected(rest_of_second, rest_of_first);
    }
    // Each rest ends by going back to its own header. An empty one is that header, so these apply in turn.
    ending
        .redirected(first_header, rest_of_second)
        .redirected(second_header, first_header)
}
