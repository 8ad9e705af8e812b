//! Loop rotation: test a loop at its bottom, behind one test at its top.
//!
//! ```text
//! L1: if i >= n goto L2           if i >= n goto L2
//!     i = i + 1           =>  L3: i = i + 1
//!     goto L1                     if i < n goto L3
//! L2:                         L2:
//! ```
//!
//! Each iteration saves a jump. The body is also sure to run once the loop is entered, so `licm` can move more of it.

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Edits, Op};

use crate::duplicate::{Spot, duplicate};
use crate::edge_insertions::{entries, latches};
use crate::settings::{Goal, Settings};
use crate::words;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (cfg, loops, mut room) = (facts.cfg(), facts.loops(), settings.growth_budget);
    let most = match settings.goal {
        Goal::Named => usize::MAX,
        Goal::Speed => 24,
        Goal::Balanced | Goal::Size => 8,
    };
    // A statement can be rewritten for only one loop. The other waits for the next run.
    let mut is_taken = vec![false; facts.proc.code.len()];
    for l in loops.iter().rev() {
        let header = loops.header(l);
        let leaves = |block: Block| {
            cfg.succs(block)
                .iter()
                .any(|&succ| !loops.contains(l, succ))
        };
        let latches: Vec<_> = latches(facts, l).collect();
        if !leaves(header) || latches.iter().all(|&latch| leaves(latch)) {
            continue;
        }
        let Some(sources) = side_to_copy(facts, l, latches) else {
            continue;
        };
        let ends: Vec<_> = sources
            .iter()
            .map(|&block| cfg.range(block).end - 1)
            .collect();
        let growth = cfg.range(header).len() - 1;
        if growth > most.min(room) {
            edits.held_back(cfg.range(header).end - 1, || {
                "rotating the loop would copy too much code".into()
            });
        } else if ends.iter().all(|&end| !is_taken[end]) {
            ends.iter().for_each(|&end| is_taken[end] = true);
            room -= growth;
            copy_header(facts, edits, header, &ends);
        }
    }
}

/// The blocks that get a copy of the header: the latches or else the entries. The last ends in a jump, which gives
/// way to the copy, and none falls into the header.
fn side_to_copy(facts: &Facts, l: Loop, latches: Vec<Block>) -> Option<Vec<Block>> {
    let (cfg, start) = (
        facts.cfg(),
        facts.cfg().range(facts.loops().header(l)).start,
    );
    let last = |block: Block| cfg.range(block).next_back().map(|at| &facts.proc.code[at]);
    let falls_in = |&block: &Block| {
        cfg.range(block).end == start && last(block).is_none_or(|last| last.falls_through())
    };
    [latches, entries(facts, l).collect()]
        .into_iter()
        .find_map(|mut side| {
            let jumper = side
                .iter()
                .rposition(|&block| last(block).is_some_and(|last| last.op == Op::Jump))?;
            let jumper = side.remove(jumper);
            side.push(jumper);
            (!side.iter().any(falls_in)).then_some(side)
        })
}

fn copy_header(facts: &Facts, edits: &mut Edits, header: Block, ends: &[usize]) {
    let (&jump, others) = ends.split_last().expect("a loop has an entry and a latch");
    let start = facts.cfg().range(header).start;
    let copy = duplicate(
        facts,
        edits,
        &[header],
        Some(Spot::At(jump + 1)),
        |_, ending| ending,
    );
    let label = (!others.is_empty()).then(|| edits.label());
    let mut change = edits.change(jump, || {
        format!(
            "the loop at {} is now tested at its bottom",
            words::line(facts, start)
        )
    });
    for &at in others {
        let mut stmt = facts.proc.code[at].clone();
        for way in [&mut stmt.target, &mut stmt.otherwise] {
            *way = if way.is_some_and(|way| facts.proc.labels.position(way) == Some(start)) {
                label
            } else {
                *way
            };
        }
        change.replace(at, stmt);
    }
    change.delete(jump);
    label
        .map(Into::into)
        .into_iter()
        .chain(copy)
        .for_each(|item| _ = change.insert_after(jump, item));
}
