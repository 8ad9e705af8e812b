//! Writing a nest with its loops the other way round. Here `k` was the outer counter, and `j` the inner.
//!
//! ```text
//!     if k >= m goto L3         only if that loop may run no times
//!     t = k
//!     j = 0
//!     if j >= n goto L3         likewise
//! L1: k = t
//! L2: the work
//!     k = k + 1
//!     if k < m goto L2
//!     j = j + 1
//!     if j < n goto L1
//! L3:
//! ```

use tac_flow::Facts;
use tac_ir::{Edits, Item, Label, Operand, Stmt};

use super::nest::Nest;
use crate::duplicate::{Ending, Spot, copy_blocks, from_header, replace, spot_after};
use crate::induction::{Counted, branch_if};
use crate::loop_parts::{header_start, is_invariant};
use crate::words;

pub(super) fn interchange(nest: &Nest, edits: &mut Edits) {
    let Nest {
        facts,
        outer,
        inner,
        ..
    } = nest;
    let new_outer_top = edits.label();
    let new_inner_top = edits.label();
    let after_work = edits.label();
    let empty_loop = edits.label();
    let (_, exit) = outer.ways(facts);

    // In front: the bounds, the starts, and the tests for a loop that runs no times.
    let mut front = Vec::new();
    let outer_counting = Counting::new(nest, outer, edits, &mut front);
    let inner_counting = Counting::new(nest, inner, edits, &mut front);
    if may_run_no_times(facts, outer) {
        front.push(outer_counting.skip_to(exit.label(edits)));
    }
    let constant_start = outer.counter.constant_start(facts);
    let outer_start = if let Some(constant) = constant_start {
        Operand::Int(constant)
    } else {
        let saved = edits.temporary(facts.proc.vars[outer.counter.var].ty);
        front.push(Stmt::copy(saved, outer.counter.var));
        saved.into()
    };
    let inner_start = nest
        .inner_start()
        .expect("the nest is rectangular")
        .compute(facts, edits, &mut front);
    front.push(Stmt::copy(inner.counter.var, inner_start));
    let mut needs_empty_loop = false;
    if may_run_no_times(facts, inner) {
        // With no work to do the old outer loop still counted. That shows if its counter is read, or if it never ends.
        needs_empty_loop =
            outer.is_live_after(facts, outer.counter.var) || !outer.terminates(facts);
        let target = if needs_empty_loop {
            empty_loop
        } else {
            exit.label(edits)
        };
        front.push(inner_counting.skip_to(target));
    }

    let mut items: Vec<Item> = front.into_iter().map(Item::from).collect();
    items.push(new_outer_top.into());
    items.push(Stmt::copy(outer.counter.var, outer_start).into());
    items.push(new_inner_top.into());
    items.extend(copy_work(nest, edits, Spot::Label(after_work)));
    items.push(after_work.into());
    items.extend(outer_counting.step_and_repeat(new_inner_top));
    items.extend(inner_counting.step_and_repeat(new_outer_top));
    if needs_empty_loop {
        items.push(Stmt::jump(exit.label(edits)).into());
        items.push(empty_loop.into());
        items.extend(outer_counting.step_and_repeat(empty_loop));
    }
    let blocks = from_header(facts, outer.lp);
    if exit != spot_after(facts, &blocks) {
        items.push(Stmt::jump(exit.label(edits)).into());
    }

    let reason = || {
        let now_inside = words::operand(facts, outer.counter.var);
        let now_outside = words::operand(facts, inner.counter.var);
        format!(
            "with {now_inside} inside {now_outside}, the cells are visited closer to their order in memory"
        )
    };
    let mut change = edits.change(inner.test, reason);
    replace(facts, &mut change, &blocks, items);
    let reads_old_start =
        constant_start.is_none() || may_run_no_times(facts, outer) || needs_empty_loop;
    if !reads_old_start && let Some(at) = removable_start(facts, outer) {
        change.delete(at);
    }
}

/// The counting of one loop, with its bound computed in front of the nest.
struct Counting<'a> {
    counted: &'a Counted,
    /// The counter and the bound.
    operands: [Operand; 2],
}

impl<'a> Counting<'a> {
    fn new(nest: &Nest, counted: &'a Counted, edits: &mut Edits, front: &mut Vec<Stmt>) -> Self {
        let bound = counted.bound.clone().within(nest.facts, nest.outer.lp);
        let operands = [
            counted.counter.var.into(),
            bound.compute(nest.facts, edits, front),
        ];
        Self { counted, operands }
    }

    /// `if k >= m goto target`
    fn skip_to(&self, target: Label) -> Stmt {
        let is_done = self.counted.relation.negation(self.counted.counter.ty);
        branch_if(
            is_done.expect("a relation of integers has a negation"),
            self.operands,
            target,
        )
    }

    /// `k = k + 1; if k < m goto top`
    fn step_and_repeat(&self, top: Label) -> [Item; 2] {
        let test = branch_if(self.counted.relation, self.operands, top);
        [self.counted.counter.increment().into(), test.into()]
    }
}

fn may_run_no_times(facts: &Facts, counted: &Counted) -> bool {
    let is_tested_at_top = counted.offset == 0;
    is_tested_at_top && counted.trip_count(facts).is_none_or(|trips| trips == 0)
}

/// One iteration of the inner loop, without its counting, that goes `onward` at its end.
fn copy_work(nest: &Nest, edits: &mut Edits, onward: Spot) -> Vec<Item> {
    let Nest { facts, inner, .. } = nest;
    let header = Spot::At(header_start(facts, inner.lp));
    let ending = |block| {
        inner
            .staying(Ending::of(facts, block))
            .redirected(header, onward)
    };
    let only_work = |at, stmt| {
        if nest.is_counting(at) {
            None
        } else {
            Some(stmt)
        }
    };
    copy_blocks(
        facts,
        edits,
        &from_header(facts, inner.lp),
        Some(onward),
        ending,
        only_work,
    )
}

/// The position of the `k = 1` in front of a loop, if only that loop reads it.
fn removable_start(facts: &Facts, counted: &Counted) -> Option<usize> {
    let loops = facts.loops();
    let start = counted.counter.start?;
    if facts.users()[start].len() != 1 || !facts.escapes().is_private(counted.counter.var) {
        return None;
    }
    // A statement in some other loop may be copied by this very run.
    let is_beside = is_invariant(facts, counted.lp, start)
        && loops.innermost(facts.ssa().block(start)) == loops.parent(counted.lp);
    if !is_beside {
        return None;
    }
    facts.ssa().assigned_at(start)
}
