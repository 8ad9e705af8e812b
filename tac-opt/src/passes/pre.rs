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
//! This is not lazy code motion, and it solves no data-flow equations. It takes one computation at a time, and tries
//! the joins above it, nearest first. If the expression is *available* on some edges into a join, which means that every
//! path to them has computed it, then it is inserted on the other edges. The earlier computations, or *sources*, and
//! the new ones all leave their result in one temporary, which the statement then copies. Loads take part too.
//!
//! The insertion is legal if
//!
//! 1. the operands, and the cell of a load, are the same at the join as at the statement (`is_computable_at`);
//! 2. every path from the join is sure to run the statement (`is_anticipated_at`), so no path computes more than it did;
//! 3. one temporary can carry the value: it never has to hold two expressions at once, and no source overwrites it before
//!    it is read (`redundancy` sees to that, as it does for `cse`).
//!
//! Only the statement's own block and its three nearest dominators are tried as the join, and code goes only on the
//! edges straight into that. From those edges, `redundancy` searches back through at most 200 blocks for sources, and
//! finds them by value number: equal numbers mean equal values. At a join, it looks on each path for that path's own
//! operands. The pass misses the redundancies
//! that need an insertion further up, and its placement is not the optimal one of lazy code motion.
//!
//! What all paths have computed is left to `cse` and `load-elim`.

use tac_blocks::Block;
use tac_flow::Facts;
use tac_ir::{Edits, Op};

use crate::edge_insertions::{EdgeInsertions, needs_jump};
use crate::loop_parts::Edge;
use crate::must_execute::must_execute;
use crate::redundancy::{Redundancy, Search, has_same_memory_at, is_there_at};
use crate::settings::{Goal, Settings};
use crate::words;

/// How many blocks to try as the join: the statement's own, and then its dominators.
const MAX_DOMINATORS: usize = 4;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let mut redundancy = Redundancy::new(facts, settings);
    let mut insertions = EdgeInsertions::default();
    redundancy.each_candidate(|redundancy, at, dominating_source| {
        let is_fully_redundant = dominating_source.is_some();
        // This is the cheaper of the two reasons not to search, and most statements have it.
        let mut joins = joins_above(facts, at).peekable();
        let has_join = joins
            .peek()
            .is_some_and(|&join| is_computable_at(facts, join, at));
        if is_fully_redundant || !has_join || !redundancy.has_other_sources(at) {
            return;
        }
        for join in joins {
            // A join further up would fail either safety condition too, so the search ends at the first failure.
            if !is_computable_at(facts, join, at) {
                return;
            }
            let Some(partial) = partial_redundancy(facts, redundancy, join, at) else {
                continue;
            };
            if !is_anticipated_at(facts, join, at) {
                edits.held_back(at, || {
                    "some paths have computed it, but the others might not need it".into()
                });
                return;
            }
            // A pass that the user has named applies wherever it is legal.
            if settings.goal == Goal::Named || pays(facts, at, &partial) {
                eliminate(facts, edits, redundancy, &mut insertions, at, partial);
                return;
            }
        }
    });
    redundancy.finish(edits);
    insertions.finish(facts, edits);
}

/// An expression that is available on some edges into a join, but not on all.
struct PartialRedundancy {
    join: Block,
    /// The sources that make it available.
    available: Search,
    /// The edges on which it is not.
    missing: Vec<Edge>,
}

/// The nearest blocks that dominate a statement and have several predecessors.
fn joins_above<'a>(facts: &Facts<'a>, at: usize) -> impl Iterator<Item = Block> + use<'a> {
    let ssa = facts.ssa();
    let dominators = facts.dominators();
    let home = facts.cfg().block_of(at);
    std::iter::successors(Some(home), move |&block| dominators.idom(block))
        .take(MAX_DOMINATORS)
        .filter(move |&block| ssa.preds(block).len() > 1)
}

/// Sorts the edges into a join by whether a statement's expression is available on them.
fn partial_redundancy(
    facts: &Facts,
    redundancy: &Redundancy,
    join: Block,
    at: usize,
) -> Option<PartialRedundancy> {
    let mut available = Search::default();
    let mut missing = Vec::new();
    for &pred in facts.ssa().preds(join) {
        let is_available = redundancy.search(at, (pred, join), &mut available);
        if !is_available {
            missing.push((pred, join));
        }
    }
    if available.sources.is_empty() || missing.is_empty() {
        return None;
    }
    Some(PartialRedundancy {
        join,
        available,
        missing,
    })
}

/// Whether a statement would compute the same at the start of a join that dominates it.
///
/// In `L2: a = 5; y = a * b`, a product on an edge into L2 would read the old `a`. Likewise `L2: c[i] = 5; y = c[k]`.
fn is_computable_at(facts: &Facts, join: Block, at: usize) -> bool {
    let mut operands = facts.ssa().uses(at).iter().flatten();
    operands.all(|&value| is_there_at(facts, join, value)) && has_same_memory_at(facts, join, at)
}

/// Whether every path from a join runs a statement, and does so before any input or output if the statement may trap.
/// A loop on the way rules that out, as it might never end.
///
/// In `L2: if b == 0 goto L3; y = a / b`, a quotient on an edge into L2 would be a new trap, and a product wasted work.
fn is_anticipated_at(facts: &Facts, join: Block, at: usize) -> bool {
    must_execute(facts, join, at)
}

/// Profit: a cheap operation is not worth more code, a new jump, or a variable that is carried round a loop.
fn pays(facts: &Facts, at: usize, partial: &PartialRedundancy) -> bool {
    let op = facts.proc.code[at].op;
    let is_slow = op.cycles() > Op::Mul.cycles() && facts.header.target().counts_cycles;
    let is_expensive = is_slow || op == Op::Call;

    if facts.loops().headed_by(partial.join).is_some() {
        // On a back edge, the new computation would run as often as the old one did.
        let is_back_edge = |&(from, to): &Edge| facts.dominators().dominates(to, from);
        if partial.missing.iter().any(is_back_edge) {
            return false;
        }
        // The value has to be carried round the loop, which is worth it for these. An invariant's only source is the
        // statement itself, one iteration earlier.
        let is_loop_invariant = partial.available.sources == [at];
        return is_expensive || op == Op::Load || is_loop_invariant;
    }
    // With more than one insertion the code would grow.
    let [edge] = partial.missing[..] else {
        return false;
    };
    is_expensive || !needs_jump(facts, edge)
}

/// Computes the expression into a temporary at the sources and on the missing edges, and makes the statement a copy.
fn eliminate(
    facts: &Facts,
    edits: &mut Edits,
    redundancy: &mut Redundancy,
    insertions: &mut EdgeInsertions,
    at: usize,
    partial: PartialRedundancy,
) {
    let reason = || {
        format!(
            "some paths here have {} already, and now the others compute it too",
            words::expression(facts, at)
        )
    };
    let change = edits.change(at, reason).id();
    let temporary = redundancy.join(edits, change, at, &partial.available);
    let mut inserted = facts.proc.code[at].clone();
    inserted.dest = Some(temporary);
    for edge in partial.missing {
        insertions.on_edge(edge, change, inserted.clone());
    }
}
