//! The parts of a natural loop, by the names that the loop passes use.
//!
//! ```text
//!     i = 0                 an entry
//! L1: if i >= n goto L2     the header; its edge to L2 is an exit
//!     i = i + 1
//!     goto L1               a latch
//! L2:
//! ```

use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::{Facts, User, Val};

/// An edge of the flow graph: its source and its target.
pub(crate) type Edge = (Block, Block);

/// The blocks from which control enters a loop.
pub(crate) fn entries<'a>(
    facts: &Facts<'a>,
    lp: Loop,
) -> impl Iterator<Item = Block> + Clone + use<'a> {
    let loops = facts.loops();
    let dominators = facts.dominators();
    let preds = facts.cfg().preds(loops.header(lp)).iter().copied();
    preds.filter(move |&pred| dominators.is_reachable(pred) && !loops.contains(lp, pred))
}

/// The blocks from which control goes back to a loop's header.
pub(crate) fn latches<'a>(
    facts: &Facts<'a>,
    lp: Loop,
) -> impl Iterator<Item = Block> + Clone + use<'a> {
    let loops = facts.loops();
    let preds = facts.cfg().preds(loops.header(lp)).iter().copied();
    preds.filter(move |&pred| loops.contains(lp, pred))
}

/// The edges by which control leaves a loop.
pub(crate) fn exits<'a>(facts: &Facts<'a>, lp: Loop) -> impl Iterator<Item = Edge> + use<'a> {
    let cfg = facts.cfg();
    let loops = facts.loops();
    let edges_from = move |&from: &Block| cfg.succs(from).iter().map(move |&to| (from, to));
    let edges = loops.blocks(lp).iter().flat_map(edges_from);
    edges.filter(move |&(_, to)| !loops.contains(lp, to))
}

/// The only item, if there is exactly one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    if items.next().is_some() {
        return None;
    }
    Some(first)
}

/// Whether control may leave a loop from one of its blocks.
pub(crate) fn is_exiting(facts: &Facts, lp: Loop, block: Block) -> bool {
    let succs = facts.cfg().succs(block);
    succs.iter().any(|&succ| !facts.loops().contains(lp, succ))
}

/// Whether every iteration that goes back to the header has run a block.
pub(crate) fn dominates_latches(facts: &Facts, lp: Loop, block: Block) -> bool {
    facts.loops().always_runs(facts.dominators(), lp, block)
}

/// The position of a loop's first statement.
pub(crate) fn header_start(facts: &Facts, lp: Loop) -> usize {
    facts.cfg().range(facts.loops().header(lp)).start
}

/// The positions of a loop's statements.
pub(crate) fn positions<'a>(
    facts: &Facts<'a>,
    lp: Loop,
) -> impl Iterator<Item = usize> + Clone + use<'a> {
    let cfg = facts.cfg();
    facts
        .loops()
        .blocks(lp)
        .iter()
        .flat_map(move |&block| cfg.range(block))
}

/// Whether the statement at a position is in a loop.
pub(crate) fn is_inside(facts: &Facts, lp: Loop, at: usize) -> bool {
    facts.loops().contains(lp, facts.cfg().block_of(at))
}

/// Whether a value comes from outside a loop. If the loop uses it, then its variable holds it on the way in.
pub(crate) fn is_invariant(facts: &Facts, lp: Loop, value: Val) -> bool {
    !facts.loops().contains(lp, facts.ssa().block(value))
}

/// Whether a value has a user outside a loop.
pub(crate) fn is_used_outside(facts: &Facts, lp: Loop, value: Val) -> bool {
    facts.users()[value].iter().any(|user| match *user {
        User::Stmt(at) => !is_inside(facts, lp, at as usize),
        User::Phi(phi, _) => is_invariant(facts, lp, phi),
        User::Exit => true,
    })
}

/// A loop, and then the loops around it, from the inside out.
pub(crate) fn outward<'a>(facts: &Facts<'a>, inner: Loop) -> impl Iterator<Item = Loop> + use<'a> {
    let loops = facts.loops();
    std::iter::successors(Some(inner), move |&lp| loops.parent(lp))
}

/// All the loops, with those of one depth before any deeper one.
pub(crate) fn by_depth(facts: &Facts) -> Vec<Loop> {
    let mut loops: Vec<_> = facts.loops().iter().collect();
    loops.sort_by_key(|&lp| (facts.loops().depth(lp), facts.loops().header(lp)));
    loops
}
