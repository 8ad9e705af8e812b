//! Predictive commoning: carry a cell's value over from the last iteration, which has loaded or stored it.
//!
//! ```text
//!                              t5 = i - 1
//!                              t3 = a[t5]
//! L1: t1 = i - 1           L1: t4 = t3
//!     t2 = a[t1]               t1 = i - 1
//!     x = t2 + k     =>        t2 = t4
//!     a[i] = x                 x = t2 + k
//!     i = i + 1                t3 = x
//!                              a[i] = x
//!                              i = i + 1
//! ```
//!
//! This is `pre` at a loop's header, for a load whose address is worked out inside the loop. On the way round, `i - 1`
//! was the old `i`, so the cell is available there. On the way in it is not, so the load is repeated in front of the loop,
//! with the statements that compute its address. That is legal if
//!
//! 1. those statements only compute, from what is there at the header (`address_code`);
//! 2. nothing between the header and the load may write the cell;
//! 3. every iteration is sure to load it, so that the first does nothing new.
//!
//! The copy at the header frees the temporary for the next value. So `a[i - 2]` can follow `a[i - 1]`, one iteration
//! behind. The copies and the unused address are left to `copy-prop` and `dce`.

use rustc_hash::FxHashMap;
use tac_blocks::Block;
use tac_dom::Loop;
use tac_flow::Facts;
use tac_ir::{Edits, Op, Stmt, Var};

use crate::edge_insertions::EdgeInsertions;
use crate::loop_parts::{header_start, latches};
use crate::must_execute::must_execute;
use crate::redundancy::{Redundancy, Search, has_same_memory_at, is_there_at};
use crate::settings::Settings;
use crate::words;

/// How many statements an address may take.
const MOST_STATEMENTS: usize = 6;

pub(crate) fn run(facts: &Facts, settings: &Settings, edits: &mut Edits) {
    let loop_around = |at: usize| facts.loops().innermost(facts.cfg().block_of(at));
    let loads_in_loop =
        |(at, stmt): (usize, &Stmt)| stmt.op == Op::Load && loop_around(at).is_some();
    if !facts.statements().any(loads_in_loop) {
        return;
    }
    let mut redundancy = Redundancy::new(facts, settings);
    let mut insertions = EdgeInsertions::default();
    redundancy.each_candidate(|redundancy, at, dominating_source| {
        // What is there in the same iteration is left to `load-elim`.
        if facts.proc.code[at].op != Op::Load || dominating_source.is_some() {
            return;
        }
        if let Some(lp) = loop_around(at) {
            carry(facts, edits, redundancy, &mut insertions, lp, at);
        }
    });
    redundancy.finish(edits);
    insertions.finish(facts, edits);
}

/// Replaces the load at a position, if every way round its loop has the value.
fn carry(
    facts: &Facts,
    edits: &mut Edits,
    redundancy: &mut Redundancy,
    insertions: &mut EdgeInsertions,
    lp: Loop,
    at: usize,
) {
    let header = facts.loops().header(lp);
    if !has_same_memory_at(facts, header, at) {
        return;
    }
    let Some(address_code) = address_code(facts, header, at) else {
        return;
    };
    let mut search = Search::for_reading_at(header_start(facts, lp));
    for latch in latches(facts, lp) {
        if !redundancy.search(at, (latch, header), &mut search) {
            return;
        }
    }
    // A load that is its own source never changes, and is left to `licm`.
    if search.sources.contains(&at) {
        return;
    }
    if !must_execute(facts, header, at) {
        edits.held_back(at, || {
            "the last iteration had this cell, but the first might not load it".into()
        });
        return;
    }

    let reason = || {
        format!(
            "the last iteration had {} already",
            words::expression(facts, at)
        )
    };
    let change = edits.change(at, reason).id();
    let temporary = redundancy.join(edits, change, at, &search);
    for stmt in first_load(facts, edits, &address_code, at, temporary) {
        insertions.before_loop(facts, lp, change, stmt);
    }
}

/// The positions, in order, of the statements below a header from which a load gets its address. None if one of them
/// cannot run in front of the loop.
fn address_code(facts: &Facts, header: Block, load: usize) -> Option<Vec<usize>> {
    let ssa = facts.ssa();
    let mut code = Vec::new();
    let mut pending = vec![load];
    while let Some(reader) = pending.pop() {
        for &value in ssa.uses(reader).iter().flatten() {
            if is_there_at(facts, header, value) {
                continue;
            }
            let at = ssa.assigned_at(value)?;
            if code.contains(&at) {
                continue;
            }
            let only_computes = facts.proc.code[at].op.is_operator() && !facts.may_fail(at);
            if !only_computes || code.len() == MOST_STATEMENTS {
                return None;
            }
            code.push(at);
            pending.push(at);
        }
    }
    code.sort_by_key(|&at| ssa.before(at));
    Some(code)
}

/// Copies of a load and of the code for its address, which assign only new temporaries, and last of all `result`.
fn first_load(
    facts: &Facts,
    edits: &mut Edits,
    address_code: &[usize],
    load: usize,
    result: Var,
) -> Vec<Stmt> {
    let ssa = facts.ssa();
    // For the position of each original, the temporary that its copy assigns.
    let mut temporaries: FxHashMap<usize, Var> = FxHashMap::default();
    let mut copies = Vec::new();
    for &at in address_code.iter().chain([&load]) {
        let mut copy = facts.proc.code[at].clone();
        for (operand, value) in copy.args.iter_mut().zip(ssa.uses(at)) {
            let origin = value.and_then(|value| ssa.assigned_at(value));
            if let Some(&temporary) = origin.and_then(|origin| temporaries.get(&origin)) {
                *operand = temporary.into();
            }
        }
        let dest = copy.dest.expect("a computation has a destination");
        let temporary = if at == load {
            result
        } else {
            edits.temporary(facts.proc.vars[dest].ty)
        };
        copy.dest = Some(temporary);
        temporaries.insert(at, temporary);
        copies.push(copy);
    }
    copies
}
