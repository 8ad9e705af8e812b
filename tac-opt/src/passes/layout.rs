//! Block layout: order the blocks so that the jumps that run most often become falls into the next statement.
//!
//! ```text
//!     goto L2                     i = 0
//! L1: print i           =>        print i
//!     return                      return
//! L2: i = 0
//!     goto L1
//! ```
//!
//! This is Pettis and Hansen's greedy method: take the edges from the most frequent down, and join the chain that ends
//! at one end to the chain that starts at the other. The order changes only if that saves jumps.

use tac_blocks::{Block, Lists};
use tac_dom::Frequencies;
use tac_flow::Facts;
use tac_ir::{Edits, EntityRef, Item};

use crate::duplicate::{Ending, Spot, body};
use crate::settings::{Goal, Settings};

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let cfg = facts.cfg();
    if cfg.blocks().len() < 3
        || !cfg
            .blocks()
            .all(|block| facts.dominators().is_reachable(block))
    {
        return;
    }
    let frequencies = facts.frequencies();
    let savings: Vec<_> = cfg
        .blocks()
        .map(|block| Saving::of(facts, frequencies, settings.goal, block))
        .collect();
    let saved = |order: &[Block]| -> f64 {
        let nexts = order.iter().skip(1).copied().chain([cfg.exit()]);
        let pairs = order
            .iter()
            .zip(nexts)
            .map(|(block, next)| (&savings[block.index() - 1], next));
        pairs
            .filter(|(saving, next)| saving.before.contains(&Some(*next)))
            .map(|(saving, _)| saving.jumps)
            .sum()
    };
    let (old, new): (Vec<_>, _) = (cfg.blocks().collect(), chains(facts, &savings));
    if saved(&new) > saved(&old) * (1.0 + 1e-9) {
        rearrange(facts, edits, &new);
    }
}

/// The jumps that a block saves by standing straight before one of these.
struct Saving {
    jumps: f64,
    before: [Option<Block>; 2],
}

impl Saving {
    fn of(facts: &Facts, frequencies: &Frequencies, goal: Goal, block: Block) -> Self {
        let node = |spot| {
            if let Spot::At(at) = spot {
                Some(facts.cfg().block_of(at))
            } else {
                None
            }
        };
        let (jumps, before) = match Ending::of(facts, block) {
            Ending::Stops => (0.0, [None; 2]),
            Ending::Goes(to) => (frequencies.of(block), [node(to), None]),
            // Bril's branch names both of its ways.
            Ending::Branches(_, taken, other) if facts.header.target().branches_name_both_ways => {
                (0.0, [node(other), node(taken)])
            }
            Ending::Branches(_, taken, other) => {
                let rarer = facts
                    .cfg()
                    .succs(block)
                    .iter()
                    .map(|&succ| frequencies.of_edge(block, succ))
                    .fold(f64::MAX, f64::min);
                (rarer, [node(other), node(taken)])
            }
        };
        Self {
            jumps: if goal == Goal::Size {
                jumps.min(f64::MIN_POSITIVE).ceil()
            } else {
                jumps
            },
            before,
        }
    }
}

fn chains(facts: &Facts, savings: &[Saving]) -> Vec<Block> {
    let (cfg, first) = (facts.cfg(), Block::new(1));
    let mut edges: Vec<_> = cfg
        .blocks()
        .zip(savings)
        .flat_map(|(from, saving)| {
            saving
                .before
                .into_iter()
                .flatten()
                .map(move |to| (saving.jumps, from, to))
        })
        .collect();
    // Between equals, the listing's own order wins.
    edges.sort_by(|one, other| {
        other.0.total_cmp(&one.0).then(
            (one.2.index() != one.1.index() + 1).cmp(&(other.2.index() != other.1.index() + 1)),
        )
    });
    let (mut next, mut has_above) = (vec![None; cfg.size()], vec![false; cfg.size()]);
    // For each end of a chain, its other end.
    let mut far_end: Vec<_> = cfg.nodes().collect();
    for (_, from, to) in edges {
        let (head, tail) = (far_end[from.index()], far_end[to.index()]);
        // The first block stays first and the end last, so their chains cannot be one.
        if next[from.index()].is_none()
            && !has_above[to.index()]
            && to != first
            && head != to
            && (head, tail) != (first, cfg.exit())
        {
            (next[from.index()], has_above[to.index()]) = (Some(to), true);
            (far_end[head.index()], far_end[tail.index()]) = (tail, head);
        }
    }
    let mut heads: Vec<_> = cfg
        .blocks()
        .filter(|block| !has_above[block.index()])
        .collect();
    heads.sort_by_key(|head| far_end[head.index()] == cfg.exit());
    let chain = |head| std::iter::successors(Some(head), |block: &Block| next[block.index()]);
    heads
        .into_iter()
        .flat_map(chain)
        .filter(|&block| block != cfg.exit())
        .collect()
}

/// Moves as few blocks as it can, and mends the endings of those that have a new neighbour.
fn rearrange(facts: &Facts, edits: &mut Edits, order: &[Block]) {
    let (cfg, proc, stays) = (facts.cfg(), facts.proc, longest_rising(order));
    let starts: Vec<_> = order
        .iter()
        .chain([&cfg.exit()])
        .map(|&block| cfg.range(block).start)
        .collect();
    let mut labels: Vec<_> = proc
        .labels
        .in_order()
        .into_iter()
        .map(|(at, label)| (cfg.block_of(at), label))
        .collect();
    let mut ending = |block: Block, next: usize| {
        let label = |spot: Spot| {
            let label = spot.label(edits);
            labels.extend(
                if let (Spot::At(at), true) = (spot, label.index() >= proc.labels.len()) {
                    Some((cfg.block_of(at), label))
                } else {
                    None
                },
            );
            label
        };
        (next != cfg.range(block).end)
            .then(|| Ending::of(facts, block).jumps(facts, Some(Spot::At(next)), label))
    };
    let endings: Vec<_> = order
        .iter()
        .zip(&starts[1..])
        .map(|(&block, &next)| ending(block, next))
        .collect();
    let labels = Lists::new(cfg.size(), labels.iter().copied());
    let mut above = 0;
    for (index, (&block, ending)) in order.iter().zip(endings).enumerate() {
        let (range, body) = (cfg.range(block), body(facts, block));
        if stays[index] && ending.is_none() {
            above = range.end;
            continue;
        }
        let mut change = edits.change(range.start, || {
            "in this order the blocks need fewer jumps".into()
        });
        let ending =
            ending.unwrap_or_else(|| proc.code[body.end..range.end].iter().cloned().collect());
        (if stays[index] { body.end } else { range.start }..range.end)
            .for_each(|at| _ = change.delete(at));
        let moved = labels[block]
            .iter()
            .map(|&label| Item::Label(label))
            .chain(proc.code[body].iter().cloned().map(Item::Stmt));
        above = if stays[index] { range.end } else { above };
        moved
            .filter(|_| !stays[index])
            .chain(ending.into_iter().map(Item::Stmt))
            .for_each(|item| _ = change.insert_above(above, item));
    }
}

/// Marks a longest subsequence that is in the listing's order.
fn longest_rising(order: &[Block]) -> Vec<bool> {
    let (mut tails, mut before) = (Vec::<usize>::new(), vec![None; order.len()]);
    for (index, block) in order.iter().enumerate() {
        let length = tails.partition_point(|&tail| order[tail] < *block);
        before[index] = length.checked_sub(1).map(|shorter| tails[shorter]);
        tails.splice(length..tails.len().min(length + 1), [index]);
    }
    let mut stays = vec![false; order.len()];
    std::iter::successors(tails.last().copied(), |&index| before[index])
        .for_each(|index| stays[index] = true);
    stays
}
