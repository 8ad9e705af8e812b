//! Partial-redundancy elimination: where only some paths have computed an expression, compute it on the others too,
//! and then reuse it.
//!
//! ```text
//!     if c goto L1            if c goto L1
//!     x = a * b               t1 = a * b
//!     goto L2                 x = t1
//!                    =>       goto L2
//! L1: x = 0               L1: x = 0
//!                             t1 = a * b
//! L2: y = a * b           L2: y = t1
//! ```
//!
//! The new computation goes on an edge into a join from which the old one was sure to run, so no path computes more
//! than it did. Loads take part too. What all paths have computed is left to `cse` and `load-elim`.

use tac_blocks::Block;
use tac_flow::Facts;
use tac_ir::{Edits, Op};

use crate::edge_insertions::{EdgeInsertions, needs_jump};
use crate::must_execute::must_execute;
use crate::redundancy::{Redundancy, Search};
use crate::settings::{Goal, Settings};
use crate::words;

/// How many dominators of a statement to try as the join.
const JOINS: usize = 4;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let (mut redundancy, mut insertions) =
        (Redundancy::new(facts, settings), EdgeInsertions::default());
    redundancy.each_candidate(|redundancy, at, leader| {
        if leader.is_some() || !redundancy.has_other_sources(at) {
            return;
        }
        for join in joins(facts, at) {
            let mut search = Search::default();
            let preds = facts.ssa().preds(join).iter();
            let missing: Vec<_> = preds
                .map(|&pred| (pred, join))
                .filter(|&edge| !redundancy.search(at, edge, &mut search))
                .collect();
            if search.sources.is_empty() || missing.is_empty() {
                continue;
            }
            if !must_execute(facts, join, at) {
                return edits.held_back(at, || {
                    "some paths have computed it, but the others might not need it".into()
                });
            }
            if settings.goal == Goal::Named || pays(facts, at, &missing, &search) {
                let reason = || {
                    format!(
                        "some paths here have {} already, and now the others compute it too",
                        words::expression(facts, at)
                    )
                };
                let change = edits.change(at, reason).id();
                let mut early = facts.proc.code[at].clone();
                early.dest = Some(redundancy.join(edits, change, at, &search));
                return missing
                    .into_iter()
                    .for_each(|edge| insertions.on_edge(edge, change, early.clone()));
            }
        }
    });
    redundancy.finish(edits);
    insertions.finish(facts, edits);
}

/// The joins above a statement at which its operands, and its cell, are what they will be when it runs.
fn joins<'a>(facts: &Facts<'a>, at: usize) -> impl Iterator<Item = Block> + use<'a> {
    let (ssa, dominators) = (facts.ssa(), facts.dominators());
    let cells = facts.numbering().last_write(at).or(ssa.cells_at(at));
    let ready = ssa
        .uses(at)
        .iter()
        .flatten()
        .chain(&cells)
        .map(|&value| ssa.since(value))
        .max()
        .unwrap_or_default();
    let above = std::iter::successors(Some(facts.cfg().block_of(at)), move |&block| {
        dominators.idom(block)
    });
    above
        .take(JOINS)
        .take_while(move |&block| ready <= ssa.start_of(block))
        .filter(move |&block| ssa.preds(block).len() > 1)
}

/// A cheap operation is not worth more code, a new jump, or a variable that is carried round a loop.
fn pays(facts: &Facts, at: usize, missing: &[(Block, Block)], search: &Search) -> bool {
    let (op, join) = (facts.proc.code[at].op, missing[0].1);
    let is_dear =
        op == Op::Call || (op.cycles() > Op::Mul.cycles() && facts.header.target().counts_cycles);
    let enters_loop = |&(from, _): &(Block, Block)| !facts.dominators().dominates(join, from);
    match facts.loops().headed_by(join) {
        Some(_) => {
            missing.iter().all(enters_loop) && (is_dear || op == Op::Load || search.sources == [at])
        }
        None => missing.len() == 1 && (is_dear || !needs_jump(facts, missing[0])),
    }
}
